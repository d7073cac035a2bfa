package api_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/dev/apptest"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/internal/testrig"
)

const chainStores = 100_000

// openChain runs a task with pools for each of 100,000 stores, about 50 m apart, and a plain one in
// the campaign "plain". Every pool has issued; a twentieth of the stores are sold out, and as many paused.
func openChain(b *testing.B, settings node.Settings) (*apptest.Node, *sqldb.DB) {
	var stores strings.Builder
	var pools, pauses []string
	stores.WriteString("id,name,lat,lng\n")
	for i := range chainStores {
		fmt.Fprintf(&stores, "shop-%d,Shop %[1]d,%f,%f\n", i, 31.11+float64(i/317)/2000, 121.43+float64(i%317)/2000)
		issued := 1
		switch i % 20 {
		case 0:
			issued = 3
		case 10:
			pauses = append(pauses, fmt.Sprintf("('spring', 'rain', 'shop-%d', 1, 0)", i))
		}
		pools = append(pools, fmt.Sprintf("('spring', 0, 'rain', 'shop-%d', 'card', 'item', '', 3, 0, %d, 0, 0, 0, 1, 1)", i, issued))
	}
	n := apptest.Start(b, settings)
	n.ImportDistricts(apptest.Districts)
	n.ImportPOIs("shops", stores.String())
	n.Apply(apptest.Edit(apptest.Campaign, "district, round", "poi"))
	n.Apply(apptest.Edit(apptest.Campaign, "id: spring", "id: plain", "district, round", "round"))

	db, err := sqldb.OpenSQLite(b.Context(), filepath.Join(n.Settings.DataDir, "ledger.db"))
	if settings.DatabaseURL != "" && err == nil {
		apptest.Must(b, db.Close())
		db, err = sqldb.OpenMySQL(settings.DatabaseURL)
	}
	apptest.Must(b, err)
	b.Cleanup(func() { apptest.Must(b, db.Close()) })
	for table, rows := range map[string][]string{"pools": pools, "point_settings": pauses} {
		for some := range slices.Chunk(rows, 5000) {
			execute(b, db, "INSERT INTO "+table+" VALUES "+strings.Join(some, ","))
		}
	}
	n.Refresh()
	return n, db
}

func execute(b *testing.B, db *sqldb.DB, statement string, args ...any) {
	apptest.Must(b, db.Write(b.Context(), func(tx *sqldb.Tx) error {
		_, err := tx.ExecContext(b.Context(), statement, args...)
		return err
	}))
}

// BenchmarkNearbyWithPoolsForEachPlace reports its cost as a multiple of a plain task's on the same stores.
// It takes turns between the two, and compares their medians, so that a busy machine slows both alike.
func BenchmarkNearbyWithPoolsForEachPlace(b *testing.B) {
	n, _ := openChain(b, node.Settings{})
	var requests [2][]*http.Request
	for i, campaign := range []string{"plain", "spring"} {
		for spot := range 100 {
			target := fmt.Sprintf("/v1/nearby?campaign=%s&lat=%f&lng=%f", campaign, 31.12+float64(spot/10)*0.0131, 121.44+float64(spot%10)*0.0131)
			n.Get(target).Want(200, `{"points":[`+strings.Repeat("{},", 49)+`{}]}`)
			requests[i] = append(requests[i], httptest.NewRequest(http.MethodGet, target, nil))
		}
	}
	var took [2][]time.Duration
	for w := (&sink{header: http.Header{}}); b.Loop(); {
		for i := range requests {
			start := time.Now()
			for _, request := range requests[i] {
				n.Server.ServeHTTP(w, request)
			}
			took[i] = append(took[i], time.Since(start)/time.Duration(len(requests[i])))
		}
	}
	median := func(all []time.Duration) float64 { return float64(slices.Sorted(slices.Values(all))[len(all)/2]) }
	b.ReportMetric(median(took[1]), "ns/op")
	b.ReportMetric(median(took[1])/median(took[0]), "x-plain")
}

// BenchmarkRefreshWithPoolsForEachPlace reads the ledger and builds the board, on a new node and after some pools have issued.
func BenchmarkRefreshWithPoolsForEachPlace(b *testing.B) {
	for _, database := range []string{"sqlite", "mysql"} {
		b.Run(database, func(b *testing.B) {
			var settings node.Settings
			if database == "mysql" {
				settings.DatabaseURL = testrig.MySQLURL(b)
			}
			n, db := openChain(b, settings)
			n.Stop() // or its own collector would see the changes first
			b.Run("first", func(b *testing.B) {
				for range b.N {
					b.StopTimer()
					server := reopen(b, n)
					timeRefresh(b, server)
					apptest.Must(b, server.Close())
				}
			})
			for _, changed := range []int{100, chainStores} {
				b.Run(fmt.Sprint("changed=", changed), func(b *testing.B) {
					b.StopTimer()
					server := reopen(b, n)
					apptest.Must(b, server.Refresh(b.Context()))
					for range b.N {
						execute(b, db, "UPDATE pools SET issued = issued + 1, issued_at = ? WHERE SUBSTR(district, 6) % ? = 0", n.Now().UnixMilli(), chainStores/changed)
						timeRefresh(b, server)
					}
					apptest.Must(b, server.Close())
				})
			}
		})
	}
}

// reopen returns a stopped node's successor, which does nothing in the background.
func reopen(b *testing.B, n *apptest.Node) *node.Node {
	server, err := node.Open(b.Context(), n.Settings)
	apptest.Must(b, err)
	_, err = server.Connect(b.Context())
	apptest.Must(b, err)
	return server
}

func timeRefresh(b *testing.B, server *node.Node) {
	b.StartTimer()
	apptest.Must(b, server.Refresh(b.Context()))
	b.StopTimer()
}
