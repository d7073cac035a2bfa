package api

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/redrain/redrain/lottery"
)

const maxDrawBytes = 8 << 10

type drawBody struct {
	Campaign string   `json:"campaign"`
	Task     string   `json:"task"`
	POI      string   `json:"poi"`
	Lat      *float64 `json:"lat"`
	Lng      *float64 `json:"lng"`
	Datum    string   `json:"datum"`
	Accuracy *float64 `json:"accuracy"`
}

func parseDraw(w http.ResponseWriter, c call) (r lottery.Request, err error) {
	key, err := idempotencyKey(c.Header)
	if err != nil {
		return r, err
	}
	body, err := readDrawBody(http.MaxBytesReader(w, c.Body, maxDrawBytes))
	if err != nil {
		return r, err
	}
	for _, id := range [...]struct{ field, value string }{{"campaign", body.Campaign}, {"task", body.Task}, {"poi", body.POI}} {
		if !lottery.ValidID(id.value) {
			return r, invalid(id.field, "is required, as text of at most 128 bytes")
		}
	}
	point, datum, err := parsePosition(body.Lat, body.Lng, body.Datum)
	if err != nil {
		return r, err
	}
	if body.Accuracy != nil && *body.Accuracy < 0 {
		return r, invalid("accuracy", "must be metres, and not negative; leave it out if it is unknown")
	}
	return lottery.Request{
		Player: c.player.ID, OpenID: c.player.OpenID, Key: key, Campaign: body.Campaign, Task: body.Task, POI: body.POI,
		Fix: lottery.Fix{Point: point, Datum: datum, AccuracyMeters: body.Accuracy},
	}, nil
}

func idempotencyKey(header http.Header) (string, error) {
	const name = "Idempotency-Key"
	keys := header.Values(name)
	if len(keys) != 1 {
		return "", invalid(name, "is required, once: make a new one for each draw, and send it again with each retry")
	}
	return parseKey(name, keys[0])
}

// parseKey takes a draw's key with or without quotes.
func parseKey(field, key string) (string, error) {
	if len(key) >= 2 && key[0] == '"' && key[len(key)-1] == '"' {
		key = key[1 : len(key)-1]
	}
	if !lottery.ValidID(key) || strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", invalid(field, "must be 1 to 128 visible ASCII characters")
	}
	return key, nil
}

func readDrawBody(r io.Reader) (body drawBody, err error) {
	text, err := io.ReadAll(r)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return body, &problem{Status: http.StatusRequestEntityTooLarge, Code: "too_large", Detail: "a draw's body holds at most 8 KiB"}
	}
	if err != nil {
		return body, invalid("body", "was cut short, or came too slowly")
	}
	if !utf8.Valid(text) { // encoding/json would quietly put U+FFFD into an id
		return body, invalid("body", "is not UTF-8")
	}
	err = json.Unmarshal(text, &body)
	mistyped, _ := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case err == nil:
		return body, nil
	case mistyped == nil:
		return body, invalid("body", "is not JSON: %v", err)
	case mistyped.Field == "":
		return body, invalid("body", "must be a JSON object")
	case mistyped.Type.Kind() == reflect.String:
		return body, invalid(mistyped.Field, "must be a string")
	}
	return body, invalid(mistyped.Field, "must be a finite number")
}
