package limit

import (
	"sync/atomic"
	"time"
)

// OnceASecond keeps an outage from logging a line for each of a million requests.
type OnceASecond struct{ last atomic.Int64 }

// Due reports whether this is the first call in its second.
func (o *OnceASecond) Due(now time.Time) bool { return o.last.Swap(now.Unix()) != now.Unix() }
