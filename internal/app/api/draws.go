package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"time"
	"unicode/utf8"

	"github.com/redrain/redrain/internal/app/token"
	"github.com/redrain/redrain/internal/idempotency"
	"github.com/redrain/redrain/internal/limit"
	"github.com/redrain/redrain/lottery"
)

const (
	drawsPath    = "/v1/draws"
	maxBodyBytes = 8 << 10
	catchUpTries = 8
	catchUpPause = 250 * time.Millisecond
)

type drawBody struct {
	Campaign string   `json:"campaign"`
	Task     string   `json:"task"`
	POI      string   `json:"poi"`
	Code     string   `json:"code"`
	Lat      *float64 `json:"lat"`
	Lng      *float64 `json:"lng"`
	Datum    string   `json:"datum"`
	Accuracy *float64 `json:"accuracy"`
}

var drawFields = fieldsOf[drawBody]()

type drawJSON struct {
	ID     string     `json:"id"`
	Result string     `json:"result"`
	Award  *awardJSON `json:"award,omitempty"`
}

func describeDraw(result lottery.Result) drawJSON {
	if result.Award == nil {
		return drawJSON{ID: result.ID, Result: "missed"}
	}
	return drawJSON{result.ID, "won", new(describeAward(*result.Award))}
}

func (s *server) draw(w http.ResponseWriter, c call) error {
	request, err := parseDraw(w, c)
	if err != nil {
		return err
	}
	request.OpenID, request.AppID = s.payableOpenID(c.player)
	result, err := s.drawWhenCaughtUp(c, request)
	switch {
	case errors.Is(err, lottery.ErrNoOpenID) && (c.player.Provider != "" || c.player.App != ""): // "unauthorized" would send them to the same provider again
		return notEligible("this task pays through WeChat, so the player must sign in with an app that the WeChat Pay settings name")
	case c.mayHaveDrawn && errors.Is(err, lottery.ErrOverloaded): // "overloaded" would promise that the draw was not made
		return errOwnerSilent
	case err != nil:
		return err
	}
	return writeJSON(w, describeDraw(result))
}

// payableOpenID leaves out an openid that no transfer could reach, so that its player wins no such cash.
func (s *server) payableOpenID(player token.Player) (openID, app string) {
	if player.OpenID == "" || player.App != "" && !s.SignIn.CanPay(player.App) {
		return "", ""
	}
	return player.OpenID, player.App
}

// drawWhenCaughtUp waits a moment if the generation is behind the ledger, so
// that a draw right after an apply does not fail.
func (s *server) drawWhenCaughtUp(c call, request lottery.Request) (lottery.Result, error) {
	for tries := 1; ; tries++ {
		if err := s.inView(func(view *View) error { view.locate(&request); return nil }); err != nil {
			return lottery.Result{}, err
		}
		result, err := c.Ledger.Draw(c.ctx, request)
		if !errors.Is(err, lottery.ErrBehind) || tries == catchUpTries {
			return result, err
		}
		if err := s.pause(c.ctx); err != nil {
			return result, err
		}
	}
}

func (s *server) pause(ctx context.Context) error {
	if !s.gates.catchingUp.TryEnter() {
		return lottery.ErrOverloaded
	}
	defer s.gates.catchingUp.Leave()
	if limit.Sleep(ctx, catchUpPause) != nil {
		return lottery.ErrBehind
	}
	return nil
}

// locate fills in what the generation knows of a point. It refuses nothing,
// since a key's answer is replayed even after its point has gone.
func (v *View) locate(r *lottery.Request) {
	r.Revision, r.Set, r.Place = 0, v.setOf(r.Campaign, r.Task), nil
	if published, ok := v.Catalog.Campaign(r.Campaign); ok {
		r.Revision = published.Number
	}
	if point, districts, ok := v.Places.Locate(r.Set, r.POI); ok {
		r.Place = &lottery.Place{District: districts.Smallest(), Districts: districts, Point: point}
	}
}

// drawByKey says what became of a key, for a client that lost the answer. An unknown
// key is not a 404, which a client could not tell from a proxy's or an older node's.
func drawByKey(w http.ResponseWriter, c call) error {
	q := queryOf(c.Request)
	key, err := parseKey("key", q.text("key"))
	if q.fail(err); q.err != nil {
		return q.err
	}
	result, found, err := c.Ledger.FindDraw(c.ctx, c.player.ID, key)
	if err != nil {
		return err
	}
	var draw *drawJSON
	if found {
		draw = new(describeDraw(result))
	}
	return writeJSON(w, map[string]*drawJSON{"draw": draw})
}

func parseDraw(w http.ResponseWriter, c call) (r lottery.Request, err error) {
	key, err := idempotencyKey(c.Header)
	if err != nil {
		return r, err
	}
	body, err := readBody[drawBody](w, c.Request, drawFields)
	if err != nil {
		return r, err
	}
	for _, id := range [...]struct{ field, value string }{{"campaign", body.Campaign}, {"task", body.Task}} {
		if !lottery.ValidID(id.value) {
			return r, missingID(id.field)
		}
	}
	if body.POI != "" && !lottery.ValidID(body.POI) {
		return r, missingID("poi")
	}
	fix, err := body.fix()
	if err != nil {
		return r, err
	}
	return lottery.Request{
		Player: c.player.ID, Groups: c.player.Groups, Guest: c.player.Guest, Key: key,
		Campaign: body.Campaign, Task: body.Task, POI: body.POI, Code: body.Code, Fix: fix, NoFix: !body.hasPosition(),
	}, nil
}

func missingID(field string) *problem {
	return invalid(field, "is required, as text of at most 128 bytes")
}

func (b *drawBody) hasPosition() bool { return b.Lat != nil || b.Lng != nil }

// fix checks what was sent. Whether a position is needed is for the ledger to say, which has the task in force.
func (b *drawBody) fix() (fix lottery.Fix, err error) {
	if b.hasPosition() {
		fix.Point, fix.Datum, err = parsePosition(b.Lat, b.Lng, b.Datum)
	} else {
		fix.Datum, err = parseDatum(b.Datum)
	}
	if fix.AccuracyMeters = b.Accuracy; err == nil && b.Accuracy != nil && *b.Accuracy < 0 {
		err = invalid("accuracy", "must be metres, and not negative; leave it out if it is unknown")
	}
	return fix, err
}

func idempotencyKey(header http.Header) (string, error) {
	const name = "Idempotency-Key"
	keys := header.Values(name)
	if len(keys) != 1 {
		return "", invalid(name, "is required, once: make a new one for each draw, and send it again with each retry")
	}
	return parseKey(name, keys[0])
}

func parseKey(field, text string) (string, error) {
	key, ok := idempotency.ParseKey(text)
	if !ok {
		return "", invalid(field, "must be 1 to 128 visible ASCII characters")
	}
	return key, nil
}

func readAtMost(w http.ResponseWriter, r *http.Request, maxBytes int64) ([]byte, error) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, &problem{Status: http.StatusRequestEntityTooLarge, Code: "too_large", Detail: fmt.Sprintf("the body holds at most %d KiB", maxBytes>>10)}
	}
	if err != nil {
		return nil, invalid("body", "was cut short, or came too slowly")
	}
	return body, nil
}

// readBody names in the answer what is not among fields.
func readBody[Body any](w http.ResponseWriter, r *http.Request, fields []string) (body Body, err error) {
	text, err := readAtMost(w, r, maxBodyBytes)
	if err != nil {
		return body, err
	}
	if !utf8.Valid(text) { // encoding/json would quietly put U+FFFD into an id
		return body, invalid("body", "is not UTF-8")
	}
	err = json.Unmarshal(text, &body)
	mistyped, _ := errors.AsType[*json.UnmarshalTypeError](err)
	if err == nil || mistyped != nil {
		unknownFields(text, fields).report(w)
	}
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

// errOwnerSilent says that a forwarded draw got no answer, and then waited too long here.
var errOwnerSilent = errors.New("the player's own node did not answer; send the same request again")

// errForwarded says that another node has answered a draw, and counted it in its metrics.
var errForwarded = errors.New("forwarded")

type forwardedKey struct{}

// Forwarded serves draws that another node has forwarded. They are never forwarded
// again, and the limit on addresses, which that node has applied, is skipped.
func Forwarded(api http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r = r.Clone(context.WithValue(r.Context(), forwardedKey{}, true))
		r.URL.Path, r.URL.RawPath = drawsPath, ""
		api.ServeHTTP(w, r)
	})
}

func wasForwarded(r *http.Request) bool { return r.Context().Value(forwardedKey{}) != nil }
