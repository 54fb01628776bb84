package qa

import (
	"regexp"
	"strings"
	"sync"
)

// alternatives splits a field at its bars, or as the list that pandas saved in it.
func alternatives(field string) []string {
	if listed := pythonList(field); listed != nil {
		return listed
	}
	return strings.Split(field, "|")
}

var quotedItem = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`) })

// pythonList reads ['Paris', "l'Isle"]. It gives nil for any other text.
func pythonList(field string) (items []string) {
	if !strings.HasPrefix(field, "[") || strings.Trim(quotedItem().ReplaceAllString(field, ""), "[], \n") != "" {
		return nil
	}
	unescape := strings.NewReplacer(`\'`, "'", `\"`, `"`, `\\`, `\`)
	for _, item := range quotedItem().FindAllString(field, -1) {
		items = append(items, unescape.Replace(item[1:len(item)-1]))
	}
	return items
}
