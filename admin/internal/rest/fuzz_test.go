package rest_test

import (
	"context"
	"errors"
	"math"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/redrain/redrain/admin/internal/rest"
)

// everything has each kind of field that routes take.
type everything struct {
	ID     string              `path:"id"`
	Text   string              `query:"text"`
	Limit  int32               `query:"limit"`
	Lat    float64             `query:"lat"`
	Dry    bool                `query:"dry"`
	Name   string              `json:"name"`
	Amount *int64              `json:"amount,omitempty"`
	Tags   []string            `json:"tags,omitempty"`
	At     time.Time           `json:"at,omitzero"`
	Inner  struct{ N float64 } `json:"inner,omitzero"`
}

func anyone(struct{}) error { return nil }

func FuzzInputIsTakenOrBlamedOnTheClient(f *testing.F) {
	f.Add("/things/a%2Fb?text=%E7%BA%A2&limit=5&lat=1.5&dry=true", `{"name":"x","amount":7,"tags":["a"],"at":"2027-02-01T00:00:00Z","inner":{"N":1}}`)
	f.Add("/things/..//x?limit=1&limit=2", `{"name":1,"name":null}`)
	route := rest.NewRoute(rest.Spec{Pattern: "POST /things/{id}"}, anyone, func(_ context.Context, _ struct{}, in everything) (bool, error) {
		if in.ID == "" || !utf8.ValidString(in.ID+" "+in.Text+" "+in.Name) || math.IsNaN(in.Lat) || math.IsInf(in.Lat, 0) {
			return false, errors.New("bad input was let through")
		}
		return true, nil
	})
	router := rest.NewRouter("", []rest.Route[struct{}]{route})
	f.Fuzz(func(t *testing.T, target, body string) {
		address, err := url.ParseRequestURI(target)
		if err != nil {
			return // net/http refuses it
		}
		w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body))
		r.URL = address
		if err := router.Serve(w, r, struct{}{}); err != nil {
			p, ok := errors.AsType[rest.Problem](err)
			if !ok || p.Status/100 != 4 || len(p.Detail) > 1000 {
				t.Fatalf("the refusal is %#v", err)
			}
			p.Write(w)
		}
	})
}
