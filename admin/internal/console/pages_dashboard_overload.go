package console

import (
	"slices"

	"github.com/redrain/redrain/admin/internal/desk"
)

// Steps lists what operators can choose, mildest first.
func (p statusPage) Steps() []option {
	return []option{
		{"auto", p.language.T("Follow the load")},
		{"normal", p.language.T("Full service")},
		{"slow-refresh", p.language.T("Slower map refresh")},
		{"older-counts", p.language.T("Older counts")},
		{"shed", p.language.T("Turning draws away")},
	}
}

// Step words a step. One that only a newer node knows keeps its name.
func (p statusPage) Step(name string) string {
	steps := p.Steps()
	if i := slices.IndexFunc(steps, func(o option) bool { return o.Value == name }); i >= 0 {
		return steps[i].Label
	}
	return name
}

func setOverload(v *visit) error {
	f, err := v.posted()
	if err != nil {
		return err
	}
	if _, err := v.desk.SetOverload(v.ctx, v.actor, desk.OverloadStep{Step: f.Get("step")}); err != nil {
		return err
	}
	return v.redirect("/status", v.T("Saved. All servers follow within a second."))
}
