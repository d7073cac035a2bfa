package console

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The test of a whole node tries each line of these lists with each role, so no page may be missing.
func TestEveryPageHasItsRolesListed(t *testing.T) {
	site, err := newSite(Options{})
	if err != nil {
		t.Fatal(err)
	}
	var listed []string
	pages := site.Patterns
	names, _ := filepath.Glob("../../../internal/dev/apptest/testdata/roles/*.txt") // the pattern is sound
	for _, name := range names {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(text)) {
			if route, _, ok := strings.Cut(line, ":"); ok && !strings.Contains(route, "/admin/api") {
				listed = append(listed, route)
			}
		}
	}
	slices.Sort(pages)
	slices.Sort(listed)
	if !slices.Equal(pages, listed) {
		t.Errorf("the pages are\n%q, but roles are listed for\n%q", pages, listed)
	}
}
