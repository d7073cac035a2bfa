package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/poi"
)

type importPOIsCommand struct {
	importFlags
	Set         string     `required:"" placeholder:"ID" help:"The set that tasks name under pois."`
	Datum       *geo.Datum `placeholder:"D" help:"The file's datum: wgs84 (the default), gcj02 or bd09."`
	Append      bool       `help:"Add to the set instead of replacing it."`
	SkipInvalid bool       `help:"Leave out bad rows instead of refusing the file."`
	AllowShrink bool       `help:"Let --skip-invalid halve a set that a campaign uses."`
	Errors      string     `placeholder:"FILE" help:"Write all bad rows to this CSV file."`
	Columns     string     `placeholder:"id=A,name=B,lat=C,lng=D" help:"Columns by name, or by number from 1, where the header does not tell."`
	Order       string     `placeholder:"lat,lng" help:"Which coordinate comes first where nothing tells: lat,lng or lng,lat."`
	Sheet       string     `placeholder:"NAME" help:"A workbook's sheet, by name or by number from 1."`
	Encoding    string     `placeholder:"NAME" help:"The text's encoding, such as big5, where its content does not tell."`
}

func (c *importPOIsCommand) Run(e *env) error {
	file, err := e.input(c.File)
	if err != nil {
		return err
	}
	defer file.Close()
	badRows, err := createBadRowFile(c.Errors, c.File)
	if err != nil {
		return err
	}
	options, bar := c.options(e), newProgressBar(e.stderr, fileSize(file))
	if badRows != nil {
		options.OnBadRow = badRows.add
	}
	options.Progress = bar.show
	report, err := importPOIs(e, file, options)
	bar.clear()
	if err = errors.Join(c.named(err), badRows.close()); err != nil {
		return err
	}
	e.warn(report.Warnings)
	return e.print(report, func(t *text) { c.describe(t, report) })
}

func (c *importPOIsCommand) options(e *env) poi.ImportOptions {
	options := poi.ImportOptions{
		Set: c.Set, Datum: c.Datum, Append: c.Append, DryRun: c.DryRun, SkipInvalid: c.SkipInvalid, AllowShrink: c.AllowShrink,
		Columns: c.Columns, Order: c.Order, Sheet: c.Sheet, Encoding: c.Encoding,
	}
	if e.DB == "" { // the system's temporary folder is often held in memory
		options.ScratchDir = existingFolder(e.settings().DataDir)
	}
	return options
}

// existingFolder returns a folder, or the nearest above it that exists.
func existingFolder(path string) string {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, err := os.Stat(path); err == nil {
			break
		}
	}
	return path
}

// importPOIs makes no stores for a dry run or for a file that is refused.
func importPOIs(e *env, file io.Reader, options poi.ImportOptions) (report poi.ImportReport, err error) {
	exists, err := node.Exists(e.ctx, e.settings())
	if err != nil {
		return report, err
	}
	if exists {
		stores, err := e.open()
		if err != nil {
			return report, err
		}
		return stores.Desk.ImportPOIs(e.ctx, owner(), file, options)
	}
	upload, err := poi.ReadPOIs(e.ctx, file, options)
	if err != nil {
		return report, err
	}
	defer func() { err = errors.Join(err, upload.Close()) }()
	if report, err = upload.Check(e.ctx); err != nil || options.DryRun {
		return report, err
	}
	stores, err := e.open()
	if err != nil {
		return report, err
	}
	return stores.Desk.ImportUpload(e.ctx, owner(), upload)
}

func (c *importPOIsCommand) describe(t *text, report poi.ImportReport) {
	t.line("%s %s into %s, which holds %s.", c.verb(), count(report.Imported, "point"), report.Set, count(report.Total, "point"))
	if !c.Append && (report.Removed > 0 || report.Added < report.Total) {
		t.line("Changes: %s added, %s removed, %s moved.", count(report.Added, "point"), count(report.Removed, "point"), count(report.Moved, "point"))
	}
	if report.Skipped+report.Duplicates > 0 {
		t.line("Left out: %s and %s.", count(report.Skipped, "bad row"), count(report.Duplicates, "repeat"))
	}
	t.line("Columns: %s", describeColumns(report.Columns))
	form := report.Encoding
	if report.Sheet != "" {
		form = fmt.Sprintf("sheet %q", report.Sheet)
	}
	t.line("Read as: %s, %s, datum %s", report.Format, form, report.Datum)
}

func describeColumns(columns map[string]string) string {
	var taken []string
	for _, role := range []string{"id", "name", "lat", "lng", "point", "district", "datum"} {
		if column, ok := columns[role]; ok {
			taken = append(taken, fmt.Sprintf("%s=%q", role, column))
		}
	}
	return strings.Join(taken, " ")
}
