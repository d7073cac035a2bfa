package collector

import (
	"fmt"
	"log/slog"
	"testing"
	"time"

	"github.com/redrain/redrain/config"
)

// nation has every set's points in all its districts.
type nation []string

func (nation) SetNumber(string) (int, bool)          { return 0, true }
func (n nation) DistrictsOf(string) []string         { return n }
func (nation) DistrictName(id string) (string, bool) { return "District " + id, true }

// BenchmarkDistrictAnswer has 3,000 districts of 27 pools, all drawn from.
func BenchmarkDistrictAnswer(b *testing.B) {
	file := "id: spring\nname: Spring\ntime_zone: UTC\nstart: 2000-01-01\nend: 2100-01-01\n" +
		"prizes: [{id: a, kind: item}, {id: b, kind: item}, {id: c, kind: item}]\ntasks:\n"
	for task := range 9 {
		file += fmt.Sprintf("  - {id: rain%d, pois: shops, per: [district], drops: [{prize: a, chance: 0.1, stock: 9}, "+
			"{prize: b, chance: 0.1, stock: 9}, {prize: c, chance: 0.1, stock: 9}]}\n", task)
	}
	campaign, err := config.Parse([]byte(file))
	if err != nil {
		b.Fatal(err)
	}
	districts, revision := make(nation, 3000), &config.Revision{Campaign: campaign, Districts: map[string][]string{}}
	issued := map[config.Pool]int64{}
	for i := range districts {
		districts[i] = fmt.Sprint(110000 + i)
		for _, task := range campaign.Tasks {
			revision.Districts[task.ID] = districts
			for _, drop := range task.Drops {
				issued[config.Pool{Task: task.ID, District: districts[i], Prize: drop.Prize}] = 1
			}
		}
	}
	layout := NewLayout(config.NewCatalog(revision), districts, nil)
	c := New(Options{Now: time.Now, Logger: slog.New(slog.DiscardHandler)})
	c.snapshot.Store(&snapshot{campaigns: map[string]datedCounters{"spring": {Counters: Counters{Issued: issued}}}})

	b.Run("kept", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			c.Board(layout).District(districts[i*7%len(districts)], "")
		}
	})
	b.Run("afresh", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			board := c.Board(layout)
			id := districts[i*7%len(districts)]
			encode(board.countIn(layout.districts[id], id, "", "").open(), board.snapshot.freshness)
		}
	})
}
