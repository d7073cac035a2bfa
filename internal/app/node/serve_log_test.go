package node

import (
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestFailedHandshakesDoNotFloodTheLog(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		n := &Node{settings: Settings{Logger: slog.New(slog.NewTextHandler(&out, nil))}}
		log := n.httpServer(nil).ErrorLog
		for range 20 {
			log.Print("http: TLS handshake error from 127.0.0.1:1: EOF")
			log.Print("http: panic serving 127.0.0.1:1: oops")
			time.Sleep(100 * time.Millisecond)
		}
		if strings.Count(out.String(), "handshake") != 2 || strings.Count(out.String(), "oops") != 20 {
			t.Errorf("want a handshake for each second, and every panic:\n%s", &out)
		}
	})
}
