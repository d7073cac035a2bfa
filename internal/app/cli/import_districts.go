package cli

import (
	"fmt"
	"io"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/poi"
)

type importDistrictsCommand struct {
	importFlags
	Datum        *geo.Datum `placeholder:"D" help:"The file's datum: wgs84 (the default), gcj02 or bd09."`
	IDProperty   string     `name:"id-property" placeholder:"KEY" help:"The property that holds the ids, where its name does not tell."`
	NameProperty string     `placeholder:"KEY" help:"The property that holds the names."`
	Order        string     `placeholder:"lat,lng" help:"Say lat,lng for a file whose axes are swapped."`
	Encoding     string     `placeholder:"NAME" help:"The file's encoding, such as big5, where its content does not tell."`
}

func (c *importDistrictsCommand) Run(e *env) error {
	if c.Order != "" && c.Order != "lat,lng" && c.Order != "lng,lat" {
		return fmt.Errorf("--order is %q; write lat,lng or lng,lat", c.Order)
	}
	options := poi.DistrictOptions{
		Datum: c.Datum, DryRun: c.DryRun, IDProperty: c.IDProperty, NameProperty: c.NameProperty, Encoding: c.Encoding, LatitudeFirst: c.Order == "lat,lng",
	}
	return c.read(e, func(stores *node.Stores, file io.Reader) error {
		report, err := stores.Desk.ImportDistricts(e.ctx, owner(), file, options)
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
