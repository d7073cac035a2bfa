package collector

import (
	"testing"

	"github.com/redrain/redrain/config"
)

func TestATaskKeepsItsSetUntilTheNewOneIsBuilt(t *testing.T) {
	var layout *Layout
	for _, step := range [][2]string{{"unbuilt", ""}, {"old", "old"}, {"unbuilt", "old"}, {"unbuilt", "old"}, {"new", "new"}} {
		campaign, err := config.Parse([]byte(`{id: c, name: C, time_zone: UTC, start: 2027-01-01, end: 2027-02-01, ` +
			`prizes: [{id: p, kind: item}], tasks: [{id: t, pois: ` + step[0] + `, drops: [{prize: p, chance: 1, stock: 1}]}]}`))
		if err != nil {
			t.Fatal(err)
		}
		layout = NewLayout(config.NewCatalog(&config.Revision{Campaign: campaign}), twoDistricts{}, layout)
		if got := layout.Set("c", "t"); got != step[1] || (got == "") != (len(layout.bySet) == 0) {
			t.Errorf("moved to %s, the task lies on %q, want %q", step[0], got, step[1])
		}
	}
}
