package crypto

import (
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/jsbind"
)

func (m *module) defineEncapsulation() {
	m.export("encapsulate", 2, m.eitherForm(1, func(c jsbind.Call) jsbind.Job {
		key := m.readKey(c.Argument(0), usePublic)
		var ciphertext, secret []byte
		return jsbind.Job{
			Work: func() (err error) { ciphertext, secret, err = key.Encapsulate(); return err },
			Result: func() jsbind.Value {
				return m.record("sharedKey", buffer.New(m.Realm, secret), "ciphertext", buffer.New(m.Realm, ciphertext))
			},
		}
	}))
	m.export("decapsulate", 3, m.eitherForm(2, func(c jsbind.Call) jsbind.Job {
		key, ciphertext := m.readKey(c.Argument(0), usePrivate), m.input(c.Argument(1), nil, "ciphertext")
		return m.bytesJob(func() ([]byte, error) { return key.Decapsulate(ciphertext) })
	}))
}
