package httpbridge

import (
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"strings"
)

func wantsUpgrade(request *http.Request) bool {
	options := strings.ToLower(strings.Join(request.Header["Connection"], ","))
	return request.ProtoMajor == 1 && request.ContentLength == 0 && request.Header.Get("Upgrade") != "" && strings.Contains(options, "upgrade")
}

// An upgrade stands before the relay of a request that asks for another protocol. If the script
// agrees, it takes the client's connection from net/http and passes bytes as they are.
type upgrade struct {
	reply    *relay
	script   *connection
	lifetime context.Context

	client   net.Conn
	keepOpen func() bool
}

func (u *upgrade) write(data []byte) error {
	if u.client == nil {
		if u.reply.started || !bytes.HasPrefix(data, []byte("HTTP/1.1 101")) {
			return u.reply.write(data)
		}
		client, buffered, err := http.NewResponseController(u.reply.to).Hijack()
		if err != nil {
			return err
		}
		u.client = client
		u.keepOpen = context.AfterFunc(u.lifetime, func() { _ = client.Close() })

		// If net/http's reader met the end of the input, it would cancel the request with output unsent.
		input := io.MultiReader(io.LimitReader(buffered, int64(buffered.Reader.Buffered())), client)
		go func() {
			u.script.sendBody(input, false)
			u.script.loop.Post(u.script.endInput)
		}()
	}
	_, err := u.client.Write(data)
	return err
}

func (u *upgrade) close() {
	if u.client != nil && u.keepOpen() {
		_ = u.client.Close() // There is nobody left to tell.
	}
}
