package config_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode"

	"pgregory.net/rapid"

	"github.com/redrain/redrain/config"
)

// members is a JSON object, which mixes types by nature.
type members = map[string]any

func awkwardText() *rapid.Generator[string] {
	piece := rapid.OneOf(rapid.StringN(1, 3, -1), rapid.SampledFrom([]string{
		"null", "~", "No", "007", "1e3", ".inf", "<<", ": ", " #", "- ", "---", "...", "? ", "*a", "&a", "!", "|", ">", "%", "@",
		"{", "}", "[", "]", ",", `"`, "'", `\`, `\u0041`, " ", "a", "/", ".", "-", "\t", "\n", "\u2028", "\uFEFF", "\u0085", "红包", "🧧",
	}))
	return rapid.Map(rapid.SliceOfN(piece, 1, 4), func(pieces []string) string { return strings.Join(pieces, "") })
}

// drawFile makes a valid campaign as JSON, which no code of ours has quoted.
func drawFile(t *rapid.T) (file []byte, name string, params members) {
	text := func() string { return awkwardText().Draw(t, "text") }
	count := func(least int64) int64 { return rapid.Int64Range(least, 1e6).Draw(t, "count") }
	one := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "choice") }
	maybe := func(required, optional members, keys ...string) members {
		for _, key := range keys {
			if rapid.Bool().Draw(t, key) {
				required[key] = optional[key]
			}
		}
		return required
	}
	name = awkwardText().Filter(func(s string) bool {
		return strings.TrimSpace(s) != "" && !strings.ContainsFunc(s, unicode.IsControl)
	}).Draw(t, "name")
	params = members{text(): text(), text(): []any{text(), 1.5, nil, true, members{}, members{text(): []any{}}}}
	id, stock := one("a", "null", "0010", "-", "1e3", "true", "_", "---", "a-"), count(0)
	start := at(t, "2027-10-31T00:00:00Z").Add(time.Duration(count(0)%8)*30*time.Minute + time.Duration(count(0)%3)*500*time.Millisecond)
	options := members{
		"name": name, "merchant": id, "params": params, "logo": "https://example.com/a,b.png?c=[d]#e", "image": "a.png",
		"wins": count(1), "wins_per_day": count(1), "per_user": count(1), "per_user_per_day": count(1), "tries": count(1),
		"cooldown": one("0s", "1.5s", "90m", "10m", "1h0m10s", "10h", "250us"), "collect_within": "24h", "payout": "webhook",
		"max_speed": count(0), "max_accuracy": 12.5, "claim_radius": count(1), "rate": "3/h", "pace": one("even", "2/m"),
		"expires": "2028-01-01 00:00:30", "codes": "imported", "start": start.Add(time.Hour), "end": start.Add(48 * time.Hour),
		"rounds": []string{one("22:00-02:30", "06:00-06:00", "00:00-24:00", "9:00-00:00")}, "districts": []string{text()},
		"per":      strings.Fields(one("district", "round", "round district", "poi", "")),
		"audience": []string{name[:len(string([]rune(name)[:1]))], "null"}, "announce": start, "test": true, "tries_per_day": count(1), "step": 1,
		"valid_for": "7d", "redeem_at": id, "costs": members{"007": count(1)}, "requires": members{"007": count(1)},
		"claim": rapid.SampledFrom([]any{"near", "scan", []string{"scan", "near"}}).Draw(t, "claim"),
	}
	campaign := maybe(members{
		"id": id, "name": name, "time_zone": one("UTC", "Europe/Berlin", "Etc/GMT+5"), "currency": one("JPY", "EUR", "KWD"),
		"start": start, "end": start.Add(72 * time.Hour),
		"limits":    maybe(members{}, options, "wins", "wins_per_day", "cooldown", "max_speed", "max_accuracy", "tries_per_day"),
		"merchants": []members{maybe(members{"id": id}, options, "name", "logo")},
		"prizes": []members{
			maybe(members{"id": id, "kind": "cash", "min": 1, "max": 3}, options, "name", "payout", "collect_within", "rate", "params", "step"),
			maybe(members{"id": "b", "kind": "coupon"}, options, "merchant", "image", "expires", "codes", "per_user", "per_user_per_day", "cooldown", "valid_for", "redeem_at"),
			{"id": "007", "kind": "item"},
		},
		"tasks": []members{maybe(members{"id": id, "pois": id, "drops": []members{
			maybe(members{"prize": id, "chance": json.Number(fmt.Sprint(count(0), "e-12")), "stock": stock, "budget": 2 * stock}, options, "pace"),
			{"prize": "b", "fallback": true, "stock": count(0)},
		}}, options, "name", "merchant", "start", "end", "districts", "per", "tries", "claim", "audience", "costs", "requires")},
		"params": params,
	}, options, "rounds", "claim_radius", "audience", "announce", "test")
	file, err := json.Marshal(campaign)
	if indent := one("", "\t", "  "); indent != "" {
		file, err = json.MarshalIndent(campaign, "", indent)
	}
	if err != nil {
		t.Fatal(err)
	}
	return file, name, params
}

func roundTrip(t failer, c *config.Campaign) {
	t.Helper()
	again := parse(t, string(c.YAML()))
	same(t, c, again)
	same(t, string(c.YAML()), string(again.YAML()))
}

func TestYAMLReadsBack(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		file, name, params := drawFile(t)
		c := parse(t, string(file))
		var got members
		if err := json.Unmarshal(c.Params, &got); err != nil {
			t.Fatal(err)
		}
		same(t, name, c.Name)
		same(t, params, got)
		roundTrip(t, c)
	})
}

func FuzzParse(f *testing.F) {
	f.Add(small)
	f.Add(documentedExample(f))
	f.Add(small + "params:\n  ? a\n  : &b [1, {c: !!str 2}]\n  d: *b\n  e: >-\n    f\n")
	f.Fuzz(func(t *testing.T, text string) {
		c, err := config.Parse([]byte(text))
		if err == nil {
			roundTrip(t, c)
		} else if problems, ok := errors.AsType[config.Problems](err); !ok || len(problems) == 0 || problems[0].Line < 1 {
			t.Fatalf("want problems with lines, got %#v", err)
		} else {
			wantCodes(t, problems)
		}
	})
}
