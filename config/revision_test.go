package config_test

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/redrain/redrain/config"
)

func TestSameTerms(t *testing.T) {
	t.Parallel()
	r, other := resolved(t, "tries: 1", "per: [district]"), resolved(t, "tries: 1", "per: [district] # each", "0.30", "0.3")
	other.Number, other.Author = 7, "ops"
	same(t, true, r.SameTerms(other))
	other.Districts["rain"] = []string{"north"}
	same(t, []bool{false, false, false}, []bool{r.SameTerms(other), r.SameTerms(nil), resolved(t).SameTerms(resolved(t, "19.99", "19.98"))})
}

// Databases hold revisions in this form, so every later release must read it.
func TestEncodingIsStable(t *testing.T) {
	t.Parallel()
	stored, err := os.ReadFile("testdata/revision-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	r := resolved(t, "tries: 1", "per: [district]")
	r.Number, r.Base, r.Author, r.CreatedAt = 3, 2, "ops", at(t, "2027-01-20T09:00:00.5+08:00")
	same(t, string(stored), string(r.Encode())+"\n")
	decoded, err := config.DecodeRevision(stored)
	if err != nil {
		t.Fatal(err)
	}
	same(t, r, decoded)
	for _, damage := range [][3]string{
		{`"version":1`, `"version":2`, "version 2"},
		{`"north"`, `"zone"`, "districts of task rain"},
		{"19.99", "99.99", "cannot be spent"},
		{"}", "", "decode a revision"},
	} {
		if _, err := config.DecodeRevision([]byte(strings.Replace(string(stored), damage[0], damage[1], 1))); !strings.Contains(fmt.Sprint(err), damage[2]) {
			t.Errorf("want %q, got %v", damage[2], err)
		}
	}
}

// FuzzDecodeRevision reads a line of the catalog's segment.
func FuzzDecodeRevision(f *testing.F) {
	for _, text := range []string{small, documentedExample(f)} {
		campaign, err := config.Parse([]byte(text))
		if err != nil {
			f.Fatal(err)
		}
		f.Add((&config.Revision{Campaign: campaign, Number: 2, Base: 1, Districts: map[string][]string{"quays": {"01001"}}}).Encode())
	}
	f.Add([]byte("{}"))
	f.Fuzz(func(t *testing.T, line []byte) {
		r, err := config.DecodeRevision(line)
		if err != nil {
			return
		}
		config.NewCatalog(r)
		r.Campaign.RoundAt(r.Campaign.Start)
		if again, err := config.DecodeRevision(r.Encode()); err != nil || !bytes.Equal(again.Encode(), r.Encode()) {
			t.Errorf("%s does not come back: %v", r.Encode(), err)
		}
	})
}
