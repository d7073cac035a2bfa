// Package wording holds the sentences in which pages say each [message.Message].
//
// The messages of an area, such as "campaign:unknown_set", are in the file of
// that name. Each has its Chinese under zh. It has en only where a form needs
// other words than a terminal. {1} stands for the message's first value.
package wording

import (
	"embed"
	"fmt"
	"strings"

	"github.com/goccy/go-yaml"

	"github.com/redrain/redrain/internal/message"
)

//go:embed *.yaml
var files embed.FS

// Sentences are those of one language, by code.
type Sentences = map[message.Code]string

// Read returns the English and the Chinese sentences.
func Read() (english, chinese Sentences, err error) {
	areas, err := files.ReadDir(".")
	if err != nil {
		return nil, nil, err
	}
	english, chinese = Sentences{}, Sentences{}
	for _, area := range areas {
		var entries map[string]struct{ En, Zh string }
		content, err := files.ReadFile(area.Name())
		if err == nil {
			err = yaml.UnmarshalWithOptions(content, &entries, yaml.Strict())
		}
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", area.Name(), err)
		}
		for name, entry := range entries {
			code := message.Code(strings.TrimSuffix(area.Name(), ".yaml") + ":" + name)
			if chinese[code] = entry.Zh; entry.En != "" {
				english[code] = entry.En
			}
		}
	}
	return english, chinese, nil
}
