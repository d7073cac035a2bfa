package cli

import (
	"regexp"
	"strings"
	"testing"
)

var (
	// An example is indented, and ends where the shell takes over.
	exampleLine = regexp.MustCompile(`(?m)^[ \t]+(?:.* )?redrain (.*?)(?: +[<>|#] .*)?$`)
	shellWord   = regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`)
)

func TestEveryCommandHasExamplesThatParse(t *testing.T) {
	for _, command := range newParser(&commands{}).Model.Leaves(false) {
		shown := false
		for _, example := range exampleLine.FindAllStringSubmatch(command.Detail, -1) {
			args := shellWord.FindAllString(example[1], -1)
			for i := range args {
				args[i] = strings.Trim(args[i], `"'`)
			}
			parsed, err := newParser(&commands{}).Parse(args)
			if err != nil {
				t.Errorf("redrain %s: %v", example[1], err)
				continue
			}
			shown = shown || parsed.Selected().Path() == command.Path()
		}
		if !shown {
			t.Errorf("%s has no example of its own; give it a Help method that calls examples", command.Path())
		}
	}
}
