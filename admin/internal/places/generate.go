package places

import (
	"context"
	"errors"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/audit"
	"github.com/redrain/redrain/poi"
)

// districtsLogged keeps an entry readable when a whole country is chosen.
const districtsLogged = 50

var generatePOIs = action.NoRoute(action.Operate).Audited("pois.generate", "Scattered points",
	"Scattered points[ over {districts}] as the set {set}[, which now has {points}]")

// generatedState is what the audit log keeps of a generated set.
type generatedState struct {
	Points        int64    `json:"points"`
	Districts     []string `json:"districts"`
	MoreDistricts int      `json:"more_districts,omitempty"`
	SpacingMeters float64  `json:"spacing"`
	Seed          int64    `json:"seed"`
	Name          string   `json:"name,omitempty"`
}

// GeneratePOIs replaces a set with points that are scattered over districts.
func (s *Service) GeneratePOIs(ctx context.Context, actor action.Actor, o poi.GenerateOptions) (report poi.ImportReport, err error) {
	err = s.audit.RecordUnless(ctx, o.DryRun, actor, generatePOIs, o.Set, func() (audit.Effect, error) {
		before, err := s.findSet(ctx, o.Set)
		if err != nil {
			return audit.Effect{}, err
		}
		store, usedBy, err := s.beforeChanging(ctx, o.Set)
		if err != nil {
			return audit.Effect{}, err
		}
		report, err = store.GeneratePOIs(ctx, o, usedBy)
		if fault, ok := errors.AsType[*poi.GenerateError](err); ok {
			return audit.Effect{}, action.RefuseFor(action.CodeInvalid, fault.Option, fault)
		}
		logged := o.Districts[:min(len(o.Districts), districtsLogged)]
		after := generatedState{report.Total, logged, len(o.Districts) - len(logged), o.SpacingMeters, o.Seed, o.Name}
		return audit.Changed(map[string]int64{"points": before.Points}, after), err
	})
	return report, err
}
