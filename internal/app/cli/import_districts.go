package cli

import (
	"io"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/poi"
)

type importDistrictsCommand struct {
	importFlags
	Datum *geo.Datum `placeholder:"D" help:"The file's datum: wgs84 (the default), gcj02 or bd09."`
}

func (c *importDistrictsCommand) Run(e *env) error {
	return c.read(e, func(stores *node.Stores, file io.Reader) error {
		report, err := stores.Desk.ImportDistricts(e.ctx, owner(), file, poi.DistrictOptions{Datum: c.Datum, DryRun: c.DryRun})
		if err != nil {
			return err
		}
		e.warn(report.Warnings)
		return e.print(report, func(t *text) {
			t.line("%s %s: %d new, %d replaced, %d skipped.", c.verb(), count(report.Imported, "district"), report.Added, report.Replaced, report.Skipped)
			t.line("Properties: id=%q name=%q", report.IDProperty, report.NameProperty)
		})
	})
}
