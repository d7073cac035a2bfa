package api_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/golang-jwt/jwt/v5"

	"github.com/redrain/redrain/internal/dev/apptest"
)

func wantInvalid(answer apptest.Answer, field string) {
	answer.Refused(400, "invalid_request", field).Want(400, `{"field":"`+field+`"}`)
}

// wantUntouched shows that ann's key, her try and the stock are as they were.
func wantUntouched(n *apptest.Node) {
	n.Refresh()
	n.Get("/v1/districts/east").Want(200, `{"remaining":3}`)
	n.Draw("ann", "k", apptest.DrawA).Want(200, `{"award":{"count":1}}`)
}

func TestBadQueries(t *testing.T) {
	t.Parallel()
	n, ann := town(t), apptest.Bearer("ann")
	for query, field := range map[string]string{
		"": "lat", "lng=1": "lat", "lat=1": "lng", "lat=&lng=1": "lat", "lat=1&lat=2&lng=1": "lat",
		"lat=NaN&lng=1": "lat", "lat=1&lng=Inf": "lng", "lat=-infinity&lng=1": "lat", "lat=1e999&lng=1": "lat",
		"lat=31,2&lng=1": "lat", "lat=0x1p2&lng=1": "lat", "lat=1_0&lng=1": "lat", "lat=90.0001&lng=1": "lat", "lat=1&lng=-180.0001": "lng",
		"lat=1&lng=1&datum=mars": "datum", "lat=1&lng=%zz": "query", "lat=1;lng=1": "query",
	} {
		wantInvalid(n.Get("/v1/nearby?"+query), field)
		wantInvalid(n.Get("/v1/district?"+query), field)
	}
	for prefix, values := range map[string][]string{
		nearby + "&radius=":      {"0", "-1", "5000.1", "NaN", "Inf", "1e999", "far"},
		nearby + "&limit=":       {"0", "-1", "201", "1.5", "NaN", "99999999999999999999"},
		nearby + "&campaign=":    {"%ff"},
		"/v1/me/awards?limit=":   {"0", "201", "x"},
		"/v1/me/awards?cursor=":  {"x", "%27%20OR%201"},
		"/v1/me/tries?campaign=": {"", "a&campaign=b"},
	} {
		for _, value := range values {
			wantInvalid(n.Get(prefix+value, ann), prefix[strings.LastIndexAny(prefix, "?&")+1:len(prefix)-1])
		}
	}
	wantInvalid(n.Get("/v1/districts/%ff"), "id")
	wantInvalid(n.Get("/v1/me/awards/"+strings.Repeat("x", 129), ann), "id")
	n.Get("/v1/districts/1001").Refused(404, "not_found", "1001")
	n.Get("/v1/district?lat=1&lng=1").Refused(404, "not_found", "no district")
	n.Get("/v1/me/tries?campaign=autumn", ann).Refused(404, "not_found", "autumn")
}

func TestBadBodiesAndKeys(t *testing.T) {
	t.Parallel()
	n := town(t)
	const lat = "31.1774276"
	for field, bodies := range map[string][]string{
		"body":     {"", "{", "[]", "7", "lat=1", apptest.DrawA + "{}", drawWith(lat, "NaN"), drawWith(lat, "Infinity"), drawWith(`"a"`, "\"a\xff\"")},
		"campaign": {"{}", "null", drawWith(`"spring"`, "7")},
		"task":     {drawWith("rain", "")},
		"poi":      {drawWith(`"a"`, "123"), drawWith(`"a"`, quote(t, strings.Repeat("x", 129)))},
		"lat":      {drawWith(`,"lat":`+lat+`,"lng":121.5272106`, ""), drawWith(lat, "null"), drawWith(lat, `"NaN"`), drawWith(lat, "1e999"), drawWith(lat, "91")},
		"lng":      {drawWith(`,"lng":121.5272106`, ""), drawWith("121.5272106", "-1e999"), drawWith("121.5272106", "181")},
		"datum":    {drawWith("}", `,"datum":"mars"}`), drawWith("}", `,"datum":2}`)},
		"accuracy": {drawWith("}", `,"accuracy":-1}`), drawWith("}", `,"accuracy":1e999}`), drawWith("}", `,"accuracy":"good"}`)},
	} {
		for _, body := range bodies {
			wantInvalid(n.Draw("ann", "k", body), field)
		}
	}
	n.Draw("ann", "k", apptest.DrawA+strings.Repeat(" ", 8<<10)).Refused(413, "too_large", "8 KiB")
	for _, key := range []string{"", `""`, "a b", "a\tb", "钥匙", strings.Repeat("k", 129)} {
		wantInvalid(n.Draw("ann", key, apptest.DrawA), "Idempotency-Key")
	}
	ann := apptest.Bearer("ann")
	wantInvalid(n.Do(http.MethodPost, "/v1/draws", apptest.DrawA, ann), "Idempotency-Key")
	wantInvalid(n.Do(http.MethodPost, "/v1/draws", apptest.DrawA, ann, "Idempotency-Key: k", "Idempotency-Key: l"), "Idempotency-Key")
	wantUntouched(n)
	n.Draw(strings.Repeat("p", 128), quote(t, strings.Repeat("k", 128)), apptest.DrawA).Want(200, won)
}

func TestBadTokens(t *testing.T) {
	t.Parallel()
	n := town(t)
	bearer := func(method jwt.SigningMethod, key any, claims jwt.MapClaims) string {
		signed, err := jwt.NewWithClaims(method, claims).SignedString(key)
		apptest.Must(t, err)
		return "Bearer " + signed
	}
	secret, good := []byte(apptest.Secret), jwt.MapClaims{"sub": "ann", "exp": n.Now().Unix() + 1}
	for _, c := range []struct{ authorization, cause string }{
		{"", "Authorization: Bearer"},
		{"Basic YW5uOg==", "Authorization: Bearer"},
		{"Bearer", "not a JWT"},
		{"Bearer a.b.c", "not a JWT"},
		{bearer(jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType, good), "HS256"},
		{bearer(jwt.SigningMethodHS512, secret, good), "HS256"},
		{bearer(jwt.SigningMethodHS256, []byte("another secret"), good), "signature"},
		{bearer(jwt.SigningMethodHS256, secret, jwt.MapClaims{"sub": "ann"}), "no exp"},
		{bearer(jwt.SigningMethodHS256, secret, jwt.MapClaims{"sub": "ann", "exp": n.Now().Unix()}), "expired"},
		{bearer(jwt.SigningMethodHS256, secret, jwt.MapClaims{"exp": good["exp"]}), "sub"},
	} {
		header := "Authorization: " + c.authorization
		n.Do(http.MethodPost, "/v1/draws", apptest.DrawA, header, "Idempotency-Key: k").Refused(401, "unauthorized", c.cause)
		for _, route := range []string{"awards", "awards/1", "tries?campaign=spring", "items"} {
			n.Get("/v1/me/"+route, header).Refused(401, "unauthorized", c.cause)
		}
	}
	n.Get("/v1/me/items", "Authorization: b"+bearer(jwt.SigningMethodHS256, secret, good)[1:]).Want(200, `{"items":[]}`)
	wantUntouched(n)
}
