package config_test

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/testrig"
)

func TestMain(m *testing.M) { testrig.Main(m) }

// small is the file that most tests edit. They rely on its line numbers.
const small = `id: walk
name: Walk
time_zone: Asia/Shanghai
start: 2027-02-01 00:00
end: 2027-02-04 00:00
rounds: ["11:00-12:00", "19:00-21:00"]
currency: CNY
limits: {wins: 3}
merchants: [{id: cafe, logo: /cafe.png}]
prizes:
  - {id: cash, kind: cash, min: 0.30, max: 8.88}
  - {id: latte, kind: coupon, merchant: cafe}
  - {id: card, kind: item}
tasks:
  - id: rain
    pois: stores
    tries: 1
    drops:
      - {prize: cash, chance: 0.33, stock: 10, budget: 19.99}
      - {prize: latte, chance: 0.56, stock: 20}
      - {prize: card, chance: 0.11, stock: 30}
`

// failer is what testing.T, testing.B and rapid.T share.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// edited returns small with each old text replaced by the new one after it.
func edited(t failer, oldNew ...string) string {
	t.Helper()
	text := small
	for i := 0; i < len(oldNew); i += 2 {
		if !strings.Contains(text, oldNew[i]) {
			t.Fatalf("the file has no %q", oldNew[i])
		}
		text = strings.Replace(text, oldNew[i], oldNew[i+1], 1)
	}
	return text
}

func parse(t failer, text string) *config.Campaign {
	t.Helper()
	c, err := config.Parse([]byte(text))
	if err != nil {
		t.Fatalf("%v\nin:\n%.3000s", err, text)
	}
	return c
}

func problemsOf(t failer, text string) config.Problems {
	t.Helper()
	c, err := config.Parse([]byte(text))
	problems, ok := errors.AsType[config.Problems](err)
	if !ok || c != nil || len(problems) == 0 {
		t.Fatalf("want problems, got error %v in:\n%.3000s", err, text)
	}
	wantCodes(t, problems)
	return problems
}

// wantCodes requires of every problem what the console needs to translate it.
func wantCodes(t failer, problems []config.Problem) {
	t.Helper()
	for _, p := range problems {
		if m, _ := errors.AsType[message.Message](p.Cause); !strings.HasPrefix(string(m.Code), "campaign:") || m.Text != p.Message {
			t.Fatalf("%v has the cause %#v", p, p.Cause)
		}
	}
}

func same[T any](t failer, want, got T) {
	t.Helper()
	zones := cmp.Comparer(func(a, b *time.Location) bool { return a.String() == b.String() })
	if diff := cmp.Diff(want, got, zones, cmpopts.IgnoreUnexported(config.Campaign{})); diff != "" {
		t.Fatalf("-want +got:\n%s", diff)
	}
}

func at(t failer, text string) time.Time {
	t.Helper()
	instant, err := time.Parse(time.RFC3339, text)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return instant
}

func documentedExample(t failer) string {
	t.Helper()
	page, err := os.ReadFile("../docs/organiser/campaign-file.md")
	if err != nil {
		t.Fatalf("%v", err)
	}
	_, rest, _ := strings.Cut(string(page), "```yaml\n")
	example, _, _ := strings.Cut(rest, "```")
	return example
}
