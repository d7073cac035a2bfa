package desk_test

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/redrain/redrain/admin/internal/desk"
	"github.com/redrain/redrain/lottery"
	"github.com/redrain/redrain/poi"
)

var ann = desk.Actor{Name: "ann", Role: desk.Owner, Via: desk.ViaCommand}

func (d *office) open() *desk.Desk {
	opened, err := desk.Open(d.Context(), desk.Options{DB: d.db, Campaigns: d.Campaigns, Places: d.Places, Ledger: d.Ledger, Now: d.Now})
	d.must(err)
	return opened
}

func second[T any](_ T, err error) error { return err }

// Pages will call methods that no route leads to, so each must check for itself.
func TestEveryMethodChecksItsActor(t *testing.T) {
	eachDesk(t, func(t *testing.T, d *office) {
		given := []any{d.Context(), desk.Actor{Name: "a clerk of no merchant", Role: desk.Clerk}, d.plan()}
		for method, call := range reflect.ValueOf(d.open()).Methods() {
			if method.Name == "Publisher" || method.Name == "Close" || method.Name == "Door" {
				continue
			}
			var args []reflect.Value
			for in := range call.Type().Ins() {
				arg := reflect.Zero(in)
				if i := slices.IndexFunc(given, func(v any) bool { return reflect.TypeOf(v).AssignableTo(in) }); i >= 0 {
					arg = reflect.ValueOf(given[i])
				}
				args = append(args, arg)
			}
			results := call.Call(args)
			if refusal, _ := results[len(results)-1].Interface().(*desk.Refusal); refusal == nil || refusal.Code != "forbidden" {
				t.Errorf("%s returned %v", method.Name, results[len(results)-1])
			}
		}
	})
}

func TestChangesAloneAreRecorded(t *testing.T) {
	eachDesk(t, func(t *testing.T, d *office) {
		front, ctx := d.open(), d.Context()
		d.apply()
		d.must(front.Publish(ctx, ann, d.plan("stock: 5", "stock: 6")))
		back, err := front.PlanRollback(ctx, ann, "spring")
		d.must(err)
		d.must(front.Publish(ctx, ann, back))
		for range 2 {
			d.must(second(front.Pause(ctx, ann, "spring", "rain")))
			d.must(second(front.Block(ctx, ann, desk.PlayerRef{User: "bo"})))
			d.must(second(front.ImportCodes(ctx, ann, strings.NewReader("code\nA1\n"), lottery.CodeOptions{Campaign: "spring", Prize: "latte"})))
		}
		d.refused(second(front.Resume(ctx, ann, "autumn", "")), "no campaign")
		for _, dryRun := range []bool{true, false} {
			d.must(second(front.ImportPOIs(ctx, ann, strings.NewReader("id,name,lat,lng\na,A,1,2\n"), poi.ImportOptions{Set: "stores", DryRun: dryRun})))
		}

		page, err := front.Audit(ctx, ann, desk.AuditFilter{})
		d.must(err)
		var got []string
		for _, e := range slices.Backward(page.Entries) {
			got = append(got, fmt.Sprintf("%s %s %s %s", e.Action, e.Subject, e.Before, e.After))
		}
		const stock = `"settings":{"tasks.snow.drops.latte.stock":`
		want := []string{
			`campaign.publish spring {"revision":1,` + stock + `"5"}} {"revision":2,` + stock + `"6"}}`,
			`campaign.rollback spring {"revision":2,` + stock + `"6"}} {"revision":3,` + stock + `"5"}}`,
			`campaign.pause spring/rain {"paused":false} {"paused":true}`,
			`player.block bo {"blocked":false} {"blocked":true}`,
			`codes.import spring/latte {"available":0} {"available":1}`,
			`pois.import stores {"points":2} {"imported":1,"points":1}`,
		}
		if !slices.Equal(got, want) {
			t.Errorf("the log is\n%s", strings.Join(got, "\n"))
		}
	})
}

func TestNothingChangesWithoutAnEntry(t *testing.T) {
	eachDesk(t, func(t *testing.T, d *office) {
		front := d.open()
		d.must(second(d.db.Exec("DROP TABLE audit_log")))
		d.refused(second(front.Block(d.Context(), ann, desk.PlayerRef{User: "bo"})), "audit log")
		if blocks, err := d.Ledger.Blocks(d.Context()); err != nil || len(blocks) > 0 {
			t.Errorf("blocked %v, %v", blocks, err)
		}
	})
}

func TestATokenIsKeptNowhere(t *testing.T) {
	eachDesk(t, func(t *testing.T, d *office) {
		front, ctx := d.open(), d.Context()
		token, err := front.AddToken(ctx, ann, desk.Grant{Name: "bank", Role: desk.Payer})
		d.must(err)
		var seen bytes.Buffer
		var outage error
		handler := (&desk.Reception{
			Desk: func() (*desk.Desk, error) { return front, outage }, Logger: slog.New(slog.NewTextHandler(&seen, nil)),
		}).API()
		get := func(want int) {
			t.Helper()
			request, answer := httptest.NewRequest(http.MethodGet, "/admin/api/me", nil), httptest.NewRecorder()
			request.Header.Set("Authorization", "Bearer "+token.Secret)
			handler.ServeHTTP(answer, request)
			if fmt.Fprint(&seen, answer.Header(), answer.Body); answer.Code != want {
				t.Errorf("got %d %s, want %d", answer.Code, answer.Body, want)
			}
		}
		get(200)
		outage = errors.New("the database is away")
		get(503)
		outage = nil
		fmt.Fprint(&seen, second(front.RevokeToken(ctx, ann, desk.Ref{ID: token.Secret})))
		dump(d, &seen, "admin_tokens")
		d.must(second(front.RevokeToken(ctx, ann, desk.Ref{ID: "bank"})))
		get(401)
		dump(d, &seen, "audit_log")
		text := seen.String()
		if strings.Contains(text, strings.TrimPrefix(token.Secret, "rra_")) || !strings.Contains(text, "is away") || !strings.Contains(text, "token.revoke") {
			t.Errorf("the token is %s, and answers, log and tables hold\n%s", token.Secret, text)
		}
	})
}

func dump(d *office, to *bytes.Buffer, table string) {
	rows, err := d.db.Queryx("SELECT * FROM " + table)
	d.must(err)
	defer rows.Close()
	for rows.Next() {
		cells, err := rows.SliceScan()
		d.must(err)
		fmt.Fprintf(to, "%s\n", cells)
	}
	d.must(rows.Err())
}
