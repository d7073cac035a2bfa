package campaigns

import (
	"os"
	"testing"
	"unicode"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/web"
)

func TestEveryKeyHasItsChinese(t *testing.T) {
	chinese, err := web.ReadTranslations(os.DirFS(".."))
	if err != nil {
		t.Fatal(err)
	}
	checked := 0
	for holders := []string{"campaign"}; len(holders) > 0; holders = holders[1:] {
		for _, key := range config.Keys(holders[0]) {
			if checked++; key.Type == "entries" {
				holders = append(holders, key.Name)
			}
			texts := []string{key.Label}
			if key.Hint != "" {
				texts = append(texts, key.Hint)
			}
			if key.Example != "" && unicode.IsUpper(rune(key.Example[0])) { // the others are values, such as 7d
				texts = append(texts, key.Example)
			}
			for _, choice := range key.Choices {
				texts = append(texts, choice[1])
			}
			for _, text := range texts {
				if chinese[text] == "" {
					t.Errorf("%s.%s: %q is not translated", holders[0], key.Name, text)
				}
			}
		}
	}
	if checked < 50 {
		t.Errorf("found only %d keys", checked)
	}
}
