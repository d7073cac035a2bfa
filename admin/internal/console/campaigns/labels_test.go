package campaigns

import (
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/redrain/redrain/internal/web"
)

func TestLabelsAndProblemsHaveTheirChinese(t *testing.T) {
	chinese, err := web.ReadTranslations(os.DirFS(".."))
	if err != nil {
		t.Fatal(err)
	}
	texts := slices.AppendSeq(slices.Collect(maps.Values(keyLabels)), maps.Values(choiceLabels))
	for _, wording := range problemWordings {
		texts = append(texts, wording.text)
	}
	for _, text := range texts {
		if chinese[text] == "" && text != "✓" {
			t.Errorf("%q is not translated", text)
		}
	}
}
