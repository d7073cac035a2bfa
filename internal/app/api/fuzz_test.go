package api

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/redrain/redrain/lottery"
)

// wantClientsFault checks that a refusal blames the request, and can be sent.
func wantClientsFault(t *testing.T, err error) {
	p, ok := errors.AsType[*problem](err)
	if !ok || p.Status/100 != 4 || len(p.Detail) > 1000 || !utf8.ValidString(p.Detail) {
		t.Fatalf("the refusal is %#v", err)
	}
	p.write(httptest.NewRecorder(), time.Time{})
}

func FuzzNearbyQuery(f *testing.F) {
	f.Add("lat=31.2&lng=121.5&radius=400&limit=5&datum=gcj02&campaign=a%20b")
	f.Add("lat=-90&lng=180&datum=bd09&radius=1e-320")
	f.Add("lat=NaN&lat=0x1p2&lng=1e999;")
	f.Fuzz(func(t *testing.T, raw string) {
		s := newSearch()
		if err := s.parse(queryOf(&http.Request{URL: &url.URL{RawQuery: raw}})); err != nil {
			wantClientsFault(t, err)
			return
		}
		q := s.query
		inRange := q.RadiusMeters > 0 && q.RadiusMeters <= maxRadiusMeters && q.Limit >= 1 && q.Limit <= maxPoints
		if !inRange || q.Center.Check() != nil || !utf8.ValidString(s.campaign) {
			t.Errorf("%q passes as %+v of campaign %q", raw, q, s.campaign)
		}
	})
}

func FuzzDrawKeyAndBody(f *testing.F) {
	f.Add("key", `{"campaign":"spring","task":"rain","poi":"a","lat":31.1,"lng":121.5,"datum":"gcj02","accuracy":5}`)
	f.Add(`"quoted"`, `{"campaign":"a","task":"b","poi":"\ud83e\udde7","lat":-90,"lng":1e2}`)
	f.Add(`""`, `{"lat":1e999,"poi":7}`)
	f.Fuzz(func(t *testing.T, key, body string) {
		request := httptest.NewRequest(http.MethodPost, drawsPath, strings.NewReader(body))
		request.Header.Set("Idempotency-Key", key)
		r, err := parseDraw(httptest.NewRecorder(), call{Request: request})
		if err != nil {
			wantClientsFault(t, err)
			return
		}
		for _, id := range []string{r.Key, r.Campaign, r.Task, r.POI} {
			if !lottery.ValidID(id) {
				t.Errorf("%q passes as an id", id)
			}
		}
		if r.Fix.Point.Check() != nil || r.Key != key && `"`+r.Key+`"` != key {
			t.Errorf("%q and %q pass as %+v", key, body, r)
		}
	})
}
