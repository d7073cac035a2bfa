// Package sheets writes orders and books for people: in the console's words and the
// reader's language, with names beside ids, and in Excel with real dates and amounts.
package sheets

import (
	"embed"
	"errors"
	"io"
	"sync"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/internal/web"
)

//go:embed locales
var files embed.FS

var languages = sync.OnceValue(func() *web.Languages { return web.MustReadLanguages(files) })

// Form says how a file is written.
type Form struct {
	Format   string `query:"format" choices:"csv xlsx" doc:"csv, which is the default, or xlsx."`
	Language string `query:"language" choices:"en zh" doc:"en or zh: write for people, in the console's words, with names beside ids and, in xlsx, real dates. Without it, the columns are fixed and meant for programs."`
}

// Check refuses an unknown language, and a format that is neither csv, xlsx nor one of the further ones.
func (f Form) Check(further ...string) error {
	if f.ForPeople() {
		further = nil
	}
	if err := action.CheckChoice("language", f.Language, "en", "zh"); err != nil {
		return err
	}
	return action.CheckChoice("format", f.Format, append([]string{"csv", "xlsx"}, further...)...)
}

// ForPeople reports whether the file is one of this package's.
func (f Form) ForPeople() bool { return f.Language != "" }

// column has a heading in English, and adds one cell of each row.
type column[Row any] struct {
	heading string
	cell    func(*sheet, Row)
}

// sheet is a table in one language.
type sheet struct {
	*table.Writer
	language *web.Language
}

// word adds one of our own texts.
func (s *sheet) word(english string) { s.Text(s.language.Lookup(english)) }

func (s *sheet) wordIf(is bool, english string) {
	if !is {
		english = ""
	}
	s.word(english)
}

// text is a column of what users or ids say, which stays as it is.
func text[Row any](heading string, of func(Row) string) column[Row] {
	return column[Row]{heading, func(s *sheet, row Row) { s.Text(of(row)) }}
}

// write streams the rows that each hands to its argument.
func write[Row any](out io.Writer, form Form, name string, columns []column[Row], each func(func(Row) error) error) (err error) {
	s := &sheet{language: languages().Named(form.Language)}
	headings := action.DescribeAll(columns, func(c column[Row]) string { return s.language.Lookup(c.heading) })
	if s.Writer, err = table.NewWriter(out, form.Format, s.language.Lookup(name), headings); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	err = each(func(row Row) error {
		for _, c := range columns {
			c.cell(s, row)
		}
		return s.EndRow()
	})
	if err != nil {
		return err
	}
	return s.Finish()
}
