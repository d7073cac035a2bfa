package main

import (
	"errors"
	"net/netip"
	"syscall"
)

// sockets are TCP connections outside Go's poller, which would cost a wake-up and a second read for each answer.
type sockets struct {
	poller int
	all    []int
	ready  []syscall.EpollEvent
	buffer []byte
}

func openSockets() (*sockets, error) {
	poller, err := syscall.EpollCreate1(syscall.EPOLL_CLOEXEC)
	return &sockets{poller: poller, ready: make([]syscall.EpollEvent, floodConnections), buffer: make([]byte, 4096)}, err
}

func (s *sockets) dial(address string) (socket int, err error) {
	to, err := netip.ParseAddrPort(address)
	if err != nil {
		return 0, err
	}
	if socket, err = syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0); err != nil {
		return 0, err
	}
	s.all = append(s.all, socket)
	if err := syscall.Connect(socket, &syscall.SockaddrInet4{Port: int(to.Port()), Addr: to.Addr().As4()}); err != nil {
		return 0, err
	}
	return socket, syscall.EpollCtl(s.poller, syscall.EPOLL_CTL_ADD, socket, &syscall.EpollEvent{Events: syscall.EPOLLIN, Fd: int32(socket)})
}

// send does not wait, since a request is far smaller than a socket's buffer.
func (s *sockets) send(socket int, request []byte) error {
	_, err := syscall.Write(socket, request)
	return err
}

// receive hands over what has arrived, and does not wait for more. No data is a socket's end.
func (s *sockets) receive(take func(socket int, data []byte) error) error {
	count, err := syscall.EpollWait(s.poller, s.ready, 0)
	if err != nil {
		return err
	}
	for _, event := range s.ready[:count] {
		n, err := syscall.Read(int(event.Fd), s.buffer)
		if n == 0 {
			err = syscall.EpollCtl(s.poller, syscall.EPOLL_CTL_DEL, int(event.Fd), nil)
		}
		if err != nil {
			return err
		}
		if err := take(int(event.Fd), s.buffer[:n]); err != nil {
			return err
		}
	}
	return nil
}

func (s *sockets) close() error {
	err := syscall.Close(s.poller)
	for _, socket := range s.all {
		err = errors.Join(err, syscall.Close(socket))
	}
	return err
}
