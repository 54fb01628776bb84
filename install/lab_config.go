package install

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"evalnb/internal/userpath"
)

//go:embed lab_config.py
var labConfig []byte

// writeConfig writes the settings that keep the server closed and its link right, whatever the user's own say.
// It returns the path to give to --config. The token goes in a file, since other users can read a command line.
func (l Lab) writeConfig(private, token string) (path string, err error) {
	settings, err := json.Marshal(map[string]map[string]any{
		"IdentityProvider": {"token": token},
		"ServerApp": {
			"identity_provider_class": "jupyter_server.auth.identity.PasswordIdentityProvider",

			"ip": "127.0.0.1", "port": l.Port, "port_retries": 0, "sock": "",
			"base_url": "/", "root_dir": l.Dir,
			"certfile": "", "keyfile": "", "client_ca": "", "ssl_options": struct{}{},
		},
	})
	if err != nil {
		return "", err
	}
	// Given either file, Jupyter reads both.
	name := filepath.Join(private, "evalnb_config")
	err = errors.Join(os.WriteFile(name+".json", settings, 0o600), os.WriteFile(name+".py", labConfig, 0o600))
	return name + ".json", err
}

// mentionUnreadConfig names the user's files that Jupyter passes over once it is given --config.
func mentionUnreadConfig(log io.Writer) {
	dir := cmp.Or(os.Getenv("JUPYTER_CONFIG_DIR"), userpath.Expand("~/.jupyter"))
	for _, name := range []string{"jupyter_server_config", "jupyter_lab_config"} {
		for _, extension := range []string{".py", ".json"} {
			path := filepath.Join(dir, name+extension)
			if _, err := os.Stat(path); err == nil {
				fmt.Fprintf(log, "The settings in %s are not used. To use them, run \"jupyter lab\" yourself.\n", path)
			}
		}
	}
}
