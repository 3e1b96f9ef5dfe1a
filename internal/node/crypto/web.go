package crypto

import "github.com/gonode/gonode/jsbind"

// webCrypto is the state of the crypto global.
type webCrypto struct{}

func (m *module) defineWeb() {
	class := jsbind.NewClass[webCrypto](m.Realm, jsbind.ClassSpec{Name: "Crypto", Style: jsbind.Web})
	class.Method("getRandomValues", 1, func(_ *webCrypto, c jsbind.Call) jsbind.Value {
		if len(c.Arguments) == 0 {
			panic(m.MissingArgs("array"))
		}
		return m.getRandomValues(c)
	})
	class.Method("randomUUID", 0, func(*webCrypto, jsbind.Call) jsbind.Value { return m.randomUUID(jsbind.Call{}) })
	jsbind.Define(m.built, "Crypto", class.Constructor)
	jsbind.Define(m.built, "webcrypto", class.Wrap(new(webCrypto)))
}
