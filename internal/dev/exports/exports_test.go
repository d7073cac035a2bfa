package exports_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/redrain/redrain/internal/dev/exports"
)

// list lists a small module, after pairs of old and new text are replaced in its files and their names.
func list(t *testing.T, oldNew ...string) []string {
	t.Helper()
	edit, files := strings.NewReplacer(oldNew...), fstest.MapFS{}
	for name, text := range map[string]string{
		"go.mod":       "module example.com/m\ngo 1.26",
		"main.go":      "package main\nimport _ \"example.com/m/shop\"\nfunc main() {}",
		"shop/shop.go": "package shop\nimport \"example.com/m/internal/books\"\ntype Order = books.Row\nfunc Find(id string) *Order { return nil }",
		"internal/books/books.go": `package books
type Row struct { Total int; Lines func() []Line }
func (Row) Pay() {}
type Line struct { Price int; Next *Line }
func (*Line) Void() {}`,
	} {
		files[edit.Replace(name)] = &fstest.MapFile{Data: []byte(edit.Replace(text))}
	}
	t.Chdir(t.TempDir())
	if err := os.CopyFS(".", files); err != nil {
		t.Fatal(err)
	}
	lines, err := exports.List("example.com/m")
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

func TestOnlyWhatBreaksAnotherModuleRemovesALine(t *testing.T) {
	promised := list(t)
	for name, c := range map[string]struct {
		edit []string
		lost string
	}{
		"internal types move and are renamed": {[]string{"books", "ledger", "Row", "Record", "Line ", "Item ", "]Line", "]Item", "*Line", "*Item"}, ""},
		"a parameter is renamed":              {[]string{"id string", "key string"}, ""},
		"a field is added":                    {[]string{"Price int;", "Price, Tax int;"}, ""},
		"a field goes behind an alias":        {[]string{"Total int;", ""}, "shop.Order.Total field int"},
		"a method goes behind an alias":       {[]string{"Pay", "pay"}, "shop.Order.Pay method func()"},
		"a field goes without an alias":       {[]string{"Price int;", ""}, "shop.Order.Lines(out1).Price field int"},
		"a method goes without an alias":      {[]string{"Void", "void"}, "shop.Order.Lines(out1).Void *method func()"},
		"a struct can no longer be compared":  {[]string{"Price int;", "Price int; tags []string;"}, "shop.Order.Lines(out1) comparable"},
	} {
		t.Run(name, func(t *testing.T) {
			now := list(t, c.edit...)
			lost := slices.DeleteFunc(slices.Clone(promised), func(line string) bool { return slices.Contains(now, line) })
			if strings.Join(lost, "\n") != c.lost {
				t.Errorf("lost %q, want %q", lost, c.lost)
			}
		})
	}
}
