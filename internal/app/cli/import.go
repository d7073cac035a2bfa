package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/poi"
)

// importFlags are those of every import.
type importFlags struct {
	File   string `arg:"" help:"The file to read, or - for standard input."`
	DryRun bool   `help:"Check and count, and change nothing."`
}

// read hands the open file and stores to an import, and names the file in its error.
func (f *importFlags) read(e *env, run func(*node.Stores, io.Reader) error) error {
	file, err := e.input(f.File)
	if err != nil {
		return err
	}
	defer file.Close()
	stores, err := e.open()
	if err != nil {
		return err
	}
	if err := run(stores, file); err != nil {
		return fmt.Errorf("%s: %w", f.File, err)
	}
	return nil
}

func (f *importFlags) verb() string {
	if f.DryRun {
		return "Dry run: would import"
	}
	return "Imported"
}

type importPOIsCommand struct {
	importFlags
	Set         string     `required:"" placeholder:"ID" help:"The set that tasks name under pois."`
	Datum       *geo.Datum `placeholder:"D" help:"The file's datum: wgs84 (the default), gcj02 or bd09."`
	Append      bool       `help:"Add to the set instead of replacing it."`
	SkipInvalid bool       `help:"Leave out bad rows instead of refusing the file."`
	Columns     string     `placeholder:"id=A,name=B,lat=C,lng=D" help:"Columns by name, or by number from 1, where the header does not tell."`
}

func (c *importPOIsCommand) Run(e *env) error {
	options := poi.ImportOptions{Set: c.Set, Datum: c.Datum, Append: c.Append, DryRun: c.DryRun, SkipInvalid: c.SkipInvalid, Columns: c.Columns}
	if e.DB == "" { // the system's temporary folder is often held in memory
		options.ScratchDir = e.settings().DataDir
	}
	return c.read(e, func(stores *node.Stores, file io.Reader) error {
		report, err := stores.Desk.ImportPOIs(e.ctx, owner(), file, options)
		if err != nil {
			return err
		}
		e.warn(report.Warnings)
		return e.print(report, func(t *text) {
			t.line("%s %s into %s, which holds %s.", c.verb(), count(report.Imported, "point"), report.Set, count(report.Total, "point"))
			if report.Skipped+report.Duplicates > 0 {
				t.line("Left out: %s and %s.", count(report.Skipped, "bad row"), count(report.Duplicates, "repeat"))
			}
			t.line("Columns: %s", describeColumns(report.Columns))
		})
	})
}

func describeColumns(columns map[string]string) string {
	var taken []string
	for _, role := range []string{"id", "name", "lat", "lng", "district"} {
		if column, ok := columns[role]; ok {
			taken = append(taken, fmt.Sprintf("%s=%q", role, column))
		}
	}
	return strings.Join(taken, " ")
}
