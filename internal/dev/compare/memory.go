package main

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"
)

// watchMemory samples a process until the returned function is called, which
// gives the most that it held: the heap, stacks and SQLite's pages, but no mapped file.
func watchMemory(pid int) (peakBytes func() int64) {
	done, peak := make(chan struct{}), make(chan int64)
	go func() {
		for most := int64(0); ; {
			most = max(most, anonymousBytes(pid))
			select {
			case <-done:
				peak <- most
				return
			case <-time.After(20 * time.Millisecond):
			}
		}
	}()
	return sync.OnceValue(func() int64 {
		close(done)
		return <-peak
	})
}

// anonymousBytes is 0 for a process that has ended.
func anonymousBytes(pid int) int64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "RssAnon:")
	var kilobytes int64
	_, _ = fmt.Sscan(rest, &kilobytes)
	return kilobytes << 10
}
