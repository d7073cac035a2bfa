package console

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/internal/web"
)

func TestEveryAuditLabelHasItsChinese(t *testing.T) {
	chinese, err := web.ReadTranslations(assets)
	if err != nil || len(action.Labels()) == 0 {
		t.Fatalf("got %d labels: %v", len(action.Labels()), err)
	}
	for name, label := range action.Labels() {
		if chinese[label] == "" {
			t.Errorf("%s: %q is not translated", name, label)
		}
	}
}

func TestEveryTextHasItsChinese(t *testing.T) {
	chinese, err := web.ReadTranslations(assets)
	if err != nil {
		t.Fatal(err)
	}
	worded, verb := regexp.MustCompile(`(?:[({]-? ?t |\.T\()("(?:[^"\\]|\\.)*")`), regexp.MustCompile(`%(\[\d\])?[\d.]*[a-z]`)
	checked := 0
	for _, pattern := range []string{"*/*.go", "*/templates/*.html", "*/templates/parts/*.html"} {
		names, _ := filepath.Glob(pattern)
		for _, name := range names {
			source, err := os.ReadFile(name)
			if err != nil || strings.HasSuffix(name, "_test.go") {
				continue
			}
			for _, match := range worded.FindAllSubmatch(source, -1) {
				english, _ := strconv.Unquote(string(match[1]))
				if checked++; chinese[english] == "" || len(verb.FindAllString(english, -1)) != len(verb.FindAllString(chinese[english], -1)) {
					t.Errorf("%s: %q is translated as %q", name, english, chinese[english])
				}
			}
		}
	}
	if checked < 50 {
		t.Errorf("only %d texts were found", checked)
	}
}
