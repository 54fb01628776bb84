package task

import "fmt"

// SwapSigns warns of the first system whose content suggests that it is the gold standard. sign says
// what suggests it, as in "only the gold has scores", or gives "". One warning does for any number of systems.
func SwapSigns[System interface{ Name() string }](systems []System, sign func(System) string) []string {
	for _, system := range systems {
		if text := sign(system); text != "" {
			return []string{fmt.Sprintf("%s and the gold may be swapped: %s", system.Name(), text)}
		}
	}
	return nil
}
