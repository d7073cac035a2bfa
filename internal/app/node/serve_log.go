package node

import (
	"log/slog"
	"strings"
	"sync/atomic"
	"time"
)

// serverLog takes net/http's complaints. Any client can cause one, as by hanging
// up in a TLS handshake, so all but panics are logged at most once a second.
type serverLog struct {
	logger     *slog.Logger
	lastSecond atomic.Int64
}

func (l *serverLog) Write(line []byte) (int, error) {
	text, second := strings.TrimSpace(string(line)), time.Now().Unix()
	if strings.HasPrefix(text, "http: panic") || strings.HasPrefix(text, "http2: panic") || l.lastSecond.Swap(second) != second {
		l.logger.Warn(text)
	}
	return len(line), nil
}
