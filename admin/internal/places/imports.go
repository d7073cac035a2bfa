package places

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/audit"
	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/poi"
)

var importDistricts = action.NoRoute(action.Operate).Audited("districts.import", "Imported boundaries",
	"Imported boundaries[: {added} new, and {replaced} replaced]")

// ImportDistricts adds or replaces boundaries.
func (s *Service) ImportDistricts(ctx context.Context, actor action.Actor, file io.Reader, o poi.DistrictOptions) (report poi.DistrictReport, err error) {
	err = s.audit.RecordUnless(ctx, o.DryRun, actor, importDistricts, "districts", func() (audit.Effect, error) {
		revisions, unreadable, err := s.published.Readable(ctx)
		if err == nil {
			report, err = s.places.WithUses(usesOfPlaces(revisions, s.now())).ImportDistricts(ctx, file, o)
		}
		for _, cause := range unreadable {
			m := message.New("admin:effect_not_known", "%v; so what this import does to its points is not known", cause)
			report.Warnings, report.Notices = append(report.Warnings, m.Text), append(report.Notices, m)
		}
		return audit.ChangedIf(report.Imported > 0, nil, map[string]int{"added": report.Added, "replaced": report.Replaced}), err
	})
	return report, err
}

var importPOIs = action.NoRoute(action.Operate).Audited("pois.import", "Imported points",
	"Imported points into the set {set}[, which had {before.points} and now has {points}]")

// ImportPOIs replaces a set, or adds to it.
func (s *Service) ImportPOIs(ctx context.Context, actor action.Actor, file io.Reader, o poi.ImportOptions) (poi.ImportReport, error) {
	return s.importPOIs(ctx, actor, o.Set, o.DryRun, func() (*poi.Upload, error) { return s.places.ReadPOIs(ctx, file, o) })
}

// ImportUpload is ImportPOIs for a file that has been read. The caller closes the upload.
func (s *Service) ImportUpload(ctx context.Context, actor action.Actor, upload *poi.Upload) (poi.ImportReport, error) {
	if err := importPOIs.Check(actor); err != nil {
		return poi.ImportReport{}, err
	}
	if upload == nil {
		return poi.ImportReport{}, errors.New("there is no upload; read a file with poi.ReadPOIs first")
	}
	return s.importPOIs(ctx, actor, upload.Set(), upload.DryRun(), func() (*poi.Upload, error) { return upload, nil })
}

func (s *Service) importPOIs(ctx context.Context, actor action.Actor, set string, dryRun bool, read func() (*poi.Upload, error)) (report poi.ImportReport, err error) {
	err = s.audit.RecordUnless(ctx, dryRun, actor, importPOIs, set, func() (audit.Effect, error) {
		before, err := s.findSet(ctx, set)
		if err == nil {
			report, err = s.storePOIs(ctx, read)
		}
		after := map[string]any{"points": report.Total, "imported": report.Imported}
		if len(report.Attributes) > 0 { // players can see them, so the log says who chose them
			after["attributes"] = report.Attributes
		}
		return audit.Changed(map[string]int64{"points": before.Points}, after), err
	})
	return report, err
}

func (s *Service) storePOIs(ctx context.Context, read func() (*poi.Upload, error)) (poi.ImportReport, error) {
	upload, err := read()
	if err != nil {
		return poi.ImportReport{}, err
	}
	store, usedBy, err := s.beforeChanging(ctx, upload.Set())
	if err != nil {
		return poi.ImportReport{}, errors.Join(err, upload.Close())
	}
	return store.Import(ctx, upload, usedBy)
}

// beforeChanging returns a store that tells what a change does to the map, and the campaigns that depend on the set.
func (s *Service) beforeChanging(ctx context.Context, set string) (store *poi.Store, usedBy []string, err error) {
	live, err := s.published.All(ctx)
	if err != nil {
		return nil, nil, err
	}
	usedBy, err = s.campaignsOn(ctx, set)
	return s.places.WithUses(usesOfPlaces(live, s.now())), usedBy, err
}

// usesOfPlaces returns the published tasks that have a set and have not ended. A paused one counts, since it may resume.
func usesOfPlaces(revisions []*config.Revision, now time.Time) (uses []poi.Use) {
	for _, revision := range revisions {
		for i := range revision.Campaign.Tasks {
			task := &revision.Campaign.Tasks[i]
			if !task.Claim.HasPoints() || !now.Before(revision.Campaign.End) || !now.Before(task.End) {
				continue
			}
			use := poi.Use{Campaign: revision.Campaign.ID, Task: task.ID, Set: task.Set, Places: revision.Places[task.ID]}
			if task.PerDistrict || len(task.Districts) > 0 {
				use.Pool = func(districts geo.DistrictChain) (string, bool) {
					district, live := revision.DistrictFor(task, districts)
					if !task.PerDistrict {
						district = ""
					}
					return district, live
				}
			}
			uses = append(uses, use)
		}
	}
	return uses
}

// campaignsOn returns the published campaigns that play on a set and have not ended, or whose coupons may still be redeemed there.
// An archived one counts, since it can come back and its coupons still work.
func (s *Service) campaignsOn(ctx context.Context, set string) (ids []string, err error) {
	revisions, err := s.published.WithArchived().All(ctx)
	now := s.now()
	for _, revision := range revisions {
		campaign := revision.Campaign
		redeemedThere := func(prize config.Prize) bool { return prize.RedeemAt == set && mayBeRedeemed(campaign, prize, now) }
		if now.Before(campaign.End) && slices.Contains(campaign.Sets(), set) || slices.ContainsFunc(campaign.Prizes, redeemedThere) {
			ids = append(ids, campaign.ID)
		}
	}
	return ids, err
}

// mayBeRedeemed reports whether a coupon of the prize can still be valid. That may be long after its campaign.
// Those of a test do not count.
func mayBeRedeemed(campaign *config.Campaign, prize config.Prize, now time.Time) bool {
	return !campaign.Test && (prize.Expires.IsZero() || now.Before(prize.Expires)) && (prize.ValidFor == 0 || now.Before(campaign.End.Add(prize.ValidFor)))
}
