package cli

import "strings"

// examples writes the end of a command's help, which kong takes from its Help method.
// Each is a command line without the program's name, and a test parses it.
func examples(lines ...string) string {
	return "Examples:\n\n\tredrain " + strings.Join(lines, "\n\tredrain ")
}

func (*commands) Help() string { return examples("demo", "serve", "import pois --help") }

func (*serveCommand) Help() string {
	return examples("serve",
		"serve --listen :443 --tls-cert fullchain.pem --tls-key key.pem",
		"serve --listen :8080 --admin-listen 127.0.0.1:8081 --data /srv/redrain")
}

func (*benchCommand) Help() string {
	return examples("bench http://127.0.0.1:8080", "bench https://game.example.com --campaign rehearsal --rate 5000 --duration 1m")
}

func (*tokenCommand) Help() string  { return examples("token ann", "token ann --lifetime 15m") }
func (*secretCommand) Help() string { return examples("secret --data /srv/redrain") }

func (*accountAddCommand) Help() string {
	return examples("admin account add ann --role operator", "admin account add till-1 --role clerk --merchant cafe")
}

func (*accountListCommand) Help() string   { return examples("admin account list") }
func (*accountRemoveCommand) Help() string { return examples("admin account remove ann") }

func (*accountResetCommand) Help() string {
	return examples("admin account reset ann", "admin account reset ann --password-stdin < password.txt")
}

func (*adminTokenAddCommand) Help() string {
	return examples("admin token add finance --role payer", "admin token add till-1 --role clerk --merchant cafe")
}

func (*adminTokenListCommand) Help() string   { return examples("admin token list") }
func (*adminTokenRevokeCommand) Help() string { return examples("admin token revoke finance") }
