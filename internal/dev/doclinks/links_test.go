// Package doclinks tests that the manual's links, and the code's references to
// the manual, lead to files and headings that exist.
package doclinks

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	repository = os.DirFS("../../..")

	fencedCode  = regexp.MustCompile("(?ms)^ *```.*?^ *```")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.+)`)
	punctuation = regexp.MustCompile(`[^\pL\pN_ -]`)
	// The first group keeps out the paths of other sites, such as example.com/docs/a.
	manualPath = regexp.MustCompile(`(?m)(^|[^\w/]|\.\./)(docs/[\w./#-]*\w)`)
)

func TestRelativeLinksLeadSomewhere(t *testing.T) {
	for _, page := range filesEndingIn(t, ".md") {
		for _, match := range link.FindAllStringSubmatch(prose(t, page), -1) {
			target := match[1]
			switch {
			case strings.Contains(target, "://"):
			case strings.HasPrefix(target, "#"):
				checkTarget(t, page, page+target)
			default:
				checkTarget(t, page, path.Join(path.Dir(page), target))
			}
		}
	}
}

func TestPathsIntoTheManualExist(t *testing.T) {
	for _, file := range filesEndingIn(t, ".go", ".md", ".yml", ".service", "Dockerfile") {
		for _, match := range manualPath.FindAllStringSubmatch(read(t, file), -1) {
			checkTarget(t, file, match[2])
		}
	}
}

// checkTarget takes a path from the top of the repository, with or without an anchor.
func checkTarget(t *testing.T, from, target string) {
	t.Helper()
	file, anchor, hasAnchor := strings.Cut(target, "#")
	if _, err := fs.Stat(repository, file); err != nil {
		t.Errorf("%s refers to %s, which does not exist", from, file)
	} else if hasAnchor && !slices.Contains(anchors(t, file), anchor) {
		t.Errorf("%s refers to %s, which is no heading", from, target)
	}
}

// anchors returns the names that GitHub gives to a page's headings.
func anchors(t *testing.T, page string) (names []string) {
	for _, match := range heading.FindAllStringSubmatch(prose(t, page), -1) {
		name := punctuation.ReplaceAllString(strings.ToLower(match[1]), "")
		names = append(names, strings.ReplaceAll(name, " ", "-"))
	}
	return names
}

func prose(t *testing.T, page string) string { return fencedCode.ReplaceAllString(read(t, page), "") }

func read(t *testing.T, file string) string {
	t.Helper()
	text, err := fs.ReadFile(repository, file)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func filesEndingIn(t *testing.T, endings ...string) (files []string) {
	t.Helper()
	err := fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", "node_modules", "dist"}, entry.Name()):
			return fs.SkipDir
		case slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) }):
			files = append(files, name)
		}
		return nil
	})
	if err != nil || len(files) == 0 {
		t.Fatalf("found %d files: %v", len(files), err)
	}
	return files
}
