package certificate_test

import (
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/redrain/redrain/internal/certificate"
	"github.com/redrain/redrain/internal/testrig"
)

func TestRenewal(t *testing.T) {
	var log strings.Builder
	dir, now := t.TempDir(), time.Now()
	cert, key := filepath.Join(dir, "cert"), filepath.Join(dir, "key")
	testrig.WriteCertificate(t, cert, key, "old.test")
	pair, err := certificate.Load(certificate.Options{
		CertFile: cert, KeyFile: key, Now: func() time.Time { return now }, Logger: slog.New(slog.NewTextHandler(&log, nil)),
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		name         string
		change       func()
		wait         time.Duration
		serves, logs string
	}{
		{"half a renewal", func() { testrig.WriteCertificate(t, cert, key+".next", "new.test") }, time.Second, "old.test", "does not match"},
		{"the same fault", func() {}, time.Second, "old.test", ""},
		{"a missing key", func() { _ = os.Remove(key) }, time.Second, "old.test", "still serves"},
		{"the other half, too soon", func() { _ = os.Rename(key+".next", key) }, 0, "old.test", ""},
		{"a clock that steps back", func() {}, -time.Minute, "new.test", "took up"},
		{"no change", func() {}, time.Second, "new.test", ""},
		{"an expired one", func() { testrig.WriteCertificate(t, cert, key, "late.test") }, 48 * time.Hour, "late.test", "has expired"},
	} {
		log.Reset()
		step.change()
		now = now.Add(step.wait)
		served, err := pair.Config().GetCertificate(nil)
		if err != nil || served.Leaf.DNSNames[0] != step.serves {
			t.Fatalf("%s: want %s served: %v", step.name, step.serves, err)
		}
		if !strings.Contains(log.String(), step.logs) || step.logs == "" && log.Len() > 0 {
			t.Errorf("%s: logged %q, want %q", step.name, &log, step.logs)
		}
	}
}
