package admin

import (
	"context"
	"io"

	"github.com/redrain/redrain/lottery"
	"github.com/redrain/redrain/poi"
)

// ImportDistricts adds or replaces boundaries.
func (d *Desk) ImportDistricts(ctx context.Context, actor Actor, file io.Reader, o poi.DistrictOptions) (report poi.DistrictReport, err error) {
	err = d.recordImport(ctx, actor, deed{operate, "districts.import", "districts"}, o.DryRun, func() (effect, error) {
		report, err = d.places.ImportDistricts(ctx, file, o)
		return effect{report.Imported > 0, nil, map[string]int{"added": report.Added, "replaced": report.Replaced}}, err
	})
	return report, err
}

// ImportPOIs replaces a set, or adds to it.
func (d *Desk) ImportPOIs(ctx context.Context, actor Actor, file io.Reader, o poi.ImportOptions) (report poi.ImportReport, err error) {
	err = d.recordImport(ctx, actor, deed{operate, "pois.import", o.Set}, o.DryRun, func() (effect, error) {
		before, err := d.pointsIn(ctx, o.Set)
		if err == nil {
			report, err = d.places.ImportPOIs(ctx, file, o)
		}
		return effect{true, map[string]int64{"points": before}, map[string]int64{"points": report.Total, "imported": report.Imported}}, err
	})
	return report, err
}

func (d *Desk) pointsIn(ctx context.Context, id string) (int64, error) {
	sets, err := d.places.Sets(ctx)
	for _, set := range sets {
		if set.ID == id {
			return set.Points, err
		}
	}
	return 0, err
}

// ImportCodes adds a partner's codes to a prize.
func (d *Desk) ImportCodes(ctx context.Context, actor Actor, file io.Reader, o lottery.CodeOptions) (report lottery.CodeReport, err error) {
	err = d.recordImport(ctx, actor, deed{operate, "codes.import", o.Campaign + "/" + o.Prize}, o.DryRun, func() (effect, error) {
		report, err = d.ledger.ImportCodes(ctx, file, o)
		before, after := report.Available-report.Imported, report.Available
		return effect{report.Imported > 0, map[string]int64{"available": before}, map[string]int64{"available": after}}, err
	})
	return report, err
}

// recordImport keeps a dry run out of the audit log.
func (d *Desk) recordImport(ctx context.Context, actor Actor, what deed, dryRun bool, read func() (effect, error)) error {
	if !dryRun {
		return d.record(ctx, actor, what, read)
	}
	if err := actor.require(what.need); err != nil {
		return err
	}
	_, err := read()
	return err
}
