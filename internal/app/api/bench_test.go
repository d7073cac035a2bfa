package api_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/redrain/redrain/internal/dev/apptest"
)

// sink is a response writer that costs next to nothing.
type sink struct {
	header http.Header
	status int
}

func (s *sink) Header() http.Header            { return s.header }
func (s *sink) WriteHeader(status int)         { s.status = status }
func (s *sink) Write(body []byte) (int, error) { return len(body), nil }

// BenchmarkHandler serves from a lattice of 10,000 shops, about 50 m apart.
func BenchmarkHandler(b *testing.B) {
	var shops strings.Builder
	shops.WriteString("id,name,lat,lng\n")
	for i := range 10_000 {
		fmt.Fprintf(&shops, "shop-%d,Shop %[1]d,%f,%f\n", i, 31.15+float64(i/100)/2000, 121.5+float64(i%100)/2000)
	}
	n := town(b)
	n.ImportPOIs("shops", shops.String())
	n.Refresh()
	n.Get(nearby+"&limit=2").Want(200, `{"points":[{},{}]}`)
	for _, c := range []struct{ name, target string }{
		{"nearby", nearby}, {"nearby-gcj02", nearby + "&datum=gcj02"},
		{"district-by-id", "/v1/districts/east"}, {"district-at", "/v1/district?" + apptest.NearA},
	} {
		b.Run(c.name, func(b *testing.B) {
			request, w := httptest.NewRequest(http.MethodGet, c.target, nil), &sink{header: http.Header{}}
			b.ReportAllocs()
			for b.Loop() {
				if n.Server.ServeHTTP(w, request); w.status != http.StatusOK {
					b.Fatal(w.status)
				}
			}
		})
	}
}

// BenchmarkNearbyBetweenRounds asks for 5 km among a million points on 100 km², and
// reports each state of their task as a multiple of the search while it is live.
func BenchmarkNearbyBetweenRounds(b *testing.B) {
	var shops strings.Builder
	shops.WriteString("id,lat,lng\n")
	for i := range 1_000_000 {
		fmt.Fprintf(&shops, "%d,%f,%f\n", i, 31.13+0.00009*float64(i/1000), 121.475+0.000105*float64(i%1000))
	}
	n := town(b, "stock: 3", "stock: 1")
	n.ImportPOIs("shops", shops.String())
	n.ImportPOIs("kiosk", "id,lat,lng\nk,31.206,121.56\n")
	n.Apply(apptest.Edit(apptest.Campaign, "id: spring", "id: other", "pois: shops", "pois: kiosk"))
	pause := func(campaign string) {
		_, err := n.Stores().Ledger.Pause(b.Context(), campaign, "")
		apptest.Must(b, err)
	}
	var live float64
	for number, c := range []struct {
		name, query string
		prepare     func()
		points      int
	}{
		{"live", "", func() {}, 50},
		{"of another campaign, one point far out", "&campaign=other", func() {}, 1},
		{"sold out here, live 2.6 km away", "&campaign=spring", func() {
			n.Draw("ann", "1", `{"campaign":"spring","task":"rain","poi":"500500","lat":31.175,"lng":121.5275}`).Want(200, `{"result":"won"}`)
		}, 50},
		{"paused, one point far out", "", func() { pause("spring") }, 1},
		{"all paused", "", func() { pause("other") }, 0},
	} {
		c.prepare()
		n.Refresh()
		target := nearby + "&radius=5000" + c.query
		n.Get(target).Want(200, `{"points":[`+strings.TrimSuffix(strings.Repeat("{},", c.points), ",")+`]}`)
		b.Run(c.name, func(b *testing.B) {
			request, w := httptest.NewRequest(http.MethodGet, target, nil), &sink{header: http.Header{}}
			for b.Loop() {
				n.Server.ServeHTTP(w, request)
			}
			each := b.Elapsed().Seconds() / float64(b.N)
			if number == 0 {
				live = each
			}
			if live > 0 { // unless -bench has left that case out
				b.ReportMetric(each/live, "x-live")
			}
		})
	}
}
