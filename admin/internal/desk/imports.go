package desk

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/lottery"
	"github.com/redrain/redrain/poi"
)

// ImportDistricts adds or replaces boundaries.
func (d *Desk) ImportDistricts(ctx context.Context, actor Actor, file io.Reader, o poi.DistrictOptions) (report poi.DistrictReport, err error) {
	err = d.recordImport(ctx, actor, deed{operate, "districts.import", "districts"}, o.DryRun, func() (effect, error) {
		revisions, unreadable, err := d.publisher.inForce(ctx)
		if err == nil {
			report, err = d.places.WithUses(usesOfPlaces(revisions, d.now())).ImportDistricts(ctx, file, o)
		}
		for _, cause := range unreadable {
			report.Warnings = append(report.Warnings, fmt.Sprintf("%v; so what this import does to its points is not known", cause))
		}
		return effect{report.Imported > 0, nil, map[string]int{"added": report.Added, "replaced": report.Replaced}}, err
	})
	return report, err
}

// ImportPOIs replaces a set, or adds to it.
func (d *Desk) ImportPOIs(ctx context.Context, actor Actor, file io.Reader, o poi.ImportOptions) (poi.ImportReport, error) {
	return d.importPOIs(ctx, actor, o.Set, o.DryRun, func() (*poi.Upload, error) { return poi.ReadPOIs(ctx, file, o) })
}

// ImportUpload is ImportPOIs for a file that has been read. The caller closes the upload.
func (d *Desk) ImportUpload(ctx context.Context, actor Actor, upload *poi.Upload) (poi.ImportReport, error) {
	if err := actor.require(operate); err != nil {
		return poi.ImportReport{}, err
	}
	if upload == nil {
		return poi.ImportReport{}, errors.New("there is no upload; read a file with poi.ReadPOIs first")
	}
	return d.importPOIs(ctx, actor, upload.Set(), upload.DryRun(), func() (*poi.Upload, error) { return upload, nil })
}

func (d *Desk) importPOIs(ctx context.Context, actor Actor, set string, dryRun bool, read func() (*poi.Upload, error)) (report poi.ImportReport, err error) {
	err = d.recordImport(ctx, actor, deed{operate, "pois.import", set}, dryRun, func() (effect, error) {
		before, err := d.pointsIn(ctx, set)
		if err == nil {
			report, err = d.storePOIs(ctx, read)
		}
		return effect{true, map[string]int64{"points": before}, map[string]int64{"points": report.Total, "imported": report.Imported}}, err
	})
	return report, err
}

func (d *Desk) storePOIs(ctx context.Context, read func() (*poi.Upload, error)) (poi.ImportReport, error) {
	upload, err := read()
	if err != nil {
		return poi.ImportReport{}, err
	}
	revisions, err := d.publishedRevisions(ctx)
	if err != nil {
		return poi.ImportReport{}, errors.Join(err, upload.Close())
	}
	now := d.now()
	return d.places.WithUses(usesOfPlaces(revisions, now)).Import(ctx, upload, campaignsOn(upload.Set(), revisions, now))
}

// usesOfPlaces returns the published tasks that have not ended. A paused one counts, since it may resume.
func usesOfPlaces(revisions []*config.Revision, now time.Time) (uses []poi.Use) {
	for _, revision := range revisions {
		for i := range revision.Campaign.Tasks {
			task := &revision.Campaign.Tasks[i]
			if !now.Before(revision.Campaign.End) || !now.Before(task.End) {
				continue
			}
			use := poi.Use{Campaign: revision.Campaign.ID, Task: task.ID, Set: task.Set}
			if task.PerDistrict || len(task.Districts) > 0 {
				use.Pool = func(districts geo.DistrictChain) (string, bool) {
					district, live := revision.DistrictFor(task, districts)
					return task.Pool("", config.Round{}, district).District, live
				}
			}
			uses = append(uses, use)
		}
	}
	return uses
}

// campaignsOn returns the published campaigns that use a set and have not ended.
func campaignsOn(set string, revisions []*config.Revision, now time.Time) (ids []string) {
	for _, revision := range revisions {
		if campaign := revision.Campaign; now.Before(campaign.End) && slices.Contains(campaign.Sets(), set) {
			ids = append(ids, campaign.ID)
		}
	}
	return ids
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
