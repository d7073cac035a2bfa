package config_test

import (
	"bytes"
	"testing"

	"github.com/redrain/redrain/config"
)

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
