package desk_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/redrain/redrain/admin/internal/desk"
	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/internal/testrig"
	"github.com/redrain/redrain/lottery"
	"github.com/redrain/redrain/poi"
)

func TestMain(m *testing.M) { testrig.Main(m) }

// spring has ten rounds, the shorter of them an hour long, in two districts.
const spring = `
id: spring
name: Spring
time_zone: Asia/Shanghai
start: 2027-02-01 00:00
end: 2027-02-06 00:00
rounds: ["11:00-12:00", "19:00-21:00"]
currency: CNY
params: {banner: old}
prizes:
  - {id: cash, name: Cash, kind: cash, min: 2, max: 2}
  - {id: latte, name: Latte, kind: coupon, codes: imported, rate: 3/s}
tasks:
  - {id: rain, pois: stores, per: [district, round], drops: [{prize: cash, chance: 1, stock: 900, budget: 1800, pace: even}]}
  - {id: snow, pois: stores, per: [district], drops: [{prize: latte, chance: 1, stock: 5, pace: 2/s}]}`

// office is an operator's view of one database, during the first round.
type office struct {
	*testing.T
	*desk.Publisher
	Campaigns *config.Store
	Places    *poi.Store
	Ledger    *lottery.Ledger
	Now       func() time.Time
	db        *sqldb.DB
	draws     int
}

func eachDesk(t *testing.T, test func(t *testing.T, d *office)) {
	t.Parallel()
	testrig.EachDatabase(t, func(t *testing.T, db *sqldb.DB) {
		d := &office{T: t, db: db}
		d.Now = func() time.Time { return time.Date(2027, 2, 1, 3, 30, 0, 0, time.UTC) }
		var err error
		d.Campaigns, err = config.OpenStore(t.Context(), db)
		d.must(err)
		d.Places, err = poi.OpenStore(t.Context(), db)
		d.must(err)
		d.Ledger, err = lottery.Open(t.Context(), db, lottery.Options{Now: d.Now})
		d.must(err)
		t.Cleanup(d.Ledger.Close)
		d.Publisher = desk.NewPublisher(desk.Options{Campaigns: d.Campaigns, Places: d.Places, Ledger: d.Ledger, Now: func() time.Time { return d.Now() }})
		d.importStores("north", "south")
		test(t, d)
	})
}

func (d *office) must(err error) {
	if err != nil {
		d.Helper()
		d.Fatal(err)
	}
}

func (d *office) refused(err error, words string) {
	if err == nil || !strings.Contains(err.Error(), words) {
		d.Helper()
		d.Fatalf("got the error %v, want one with %q", err, words)
	}
}

func (d *office) importStores(districts ...string) {
	file := "id,name,lat,lng,district\n"
	for i, district := range districts {
		file += fmt.Sprintf("s%d,Store,22.5%d,113.9,%s\n", i, i, district)
	}
	_, err := d.Places.ImportPOIs(d.Context(), strings.NewReader(file), poi.ImportOptions{Set: "stores"})
	d.must(err)
}

// plan reviews spring, with pairs of old and new text replaced.
func (d *office) plan(replace ...string) *desk.Plan {
	d.Helper()
	campaign, err := config.Parse([]byte(strings.NewReplacer(replace...).Replace(spring)))
	d.must(err)
	plan, err := d.Plan(d.Context(), campaign)
	d.must(err)
	return plan
}

func (d *office) apply(replace ...string) {
	d.Helper()
	d.must(d.Publish(d.Context(), d.plan(replace...), "ann"))
}

func (d *office) inForce() *config.Revision {
	revision, err := d.Published(d.Context(), "spring")
	d.must(err)
	return revision
}

// win has new players win n prizes of a task, in the north.
func (d *office) win(task string, n int) {
	d.Helper()
	for range n {
		d.draws++
		result, err := d.Ledger.Draw(d.Context(), lottery.Request{
			Player: fmt.Sprint("player", d.draws), Key: "key", Campaign: "spring", Task: task, POI: "s0",
			Revision: d.inForce().Number, Place: &lottery.Place{District: "north"},
		})
		if err != nil || result.Award == nil {
			d.Fatalf("won nothing: %v", err)
		}
	}
}
