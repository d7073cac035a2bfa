package main

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// linkedFormat prints a line for each package of others: its module, that module's folder and its own.
const linkedFormat = "{{if .Standard}}Go\t{{.Root}}\t{{.Dir}}{{else if not .Module.Main}}{{.Module.Path}} {{.Module.Version}}\t{{.Module.Dir}}\t{{.Dir}}{{end}}"

var noticeName = regexp.MustCompile(`(?i)(^|[-_.])(licen[cs]es?|copying|copyright|notices?|patents)([-_.]|$)`)

// notices gathers the licences of all that is linked into the target's program.
func (t target) notices() ([]byte, error) {
	linked, err := output(t.env(), "go", "list", "-deps", "-f", linkedFormat, ".")
	if err != nil {
		return nil, err
	}
	return gatherNotices(linked)
}

func gatherNotices(linked string) ([]byte, error) {
	type module struct{ name, root string }
	folders := map[module][]string{}
	for line := range strings.Lines(linked) {
		fields := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		m, dir := module{fields[0], fields[1]}, fields[2]
		// A folder between a package and its module's top may have terms of its own.
		for ; len(dir) > len(m.root); dir = filepath.Dir(dir) {
			folders[m] = append(folders[m], dir)
		}
		folders[m] = append(folders[m], m.root)
	}
	text := bytes.NewBufferString("redrain contains the following software, each under its own terms.\n")
	for _, m := range slices.SortedFunc(maps.Keys(folders), func(a, b module) int { return strings.Compare(a.name, b.name) }) {
		before := text.Len()
		slices.Sort(folders[m])
		for _, dir := range slices.Compact(folders[m]) {
			if err := copyNotices(text, m.name+filepath.ToSlash(strings.TrimPrefix(dir, m.root)), dir); err != nil {
				return nil, err
			}
		}
		if text.Len() == before {
			return nil, fmt.Errorf("%s has no licence file in %s, so it cannot be given out", m.name, m.root)
		}
	}
	return text.Bytes(), nil
}

func copyNotices(text *bytes.Buffer, title, dir string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.IsDir() || filepath.Ext(entry.Name()) == ".go" || !noticeName.MatchString(entry.Name()) {
			continue
		}
		terms, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return err
		}
		fmt.Fprintf(text, "\n======== %s: %s\n\n%s", title, entry.Name(), terms)
	}
	return err
}
