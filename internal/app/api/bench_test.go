package api_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/redrain/redrain/internal/app/apptest"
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
