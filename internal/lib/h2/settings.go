package h2

import (
	"math"
	"slices"

	"golang.org/x/net/http2"
)

// A Setting is one entry of a SETTINGS frame.
type Setting = http2.Setting

// A SettingID names a setting.
type SettingID = http2.SettingID

const (
	defaultTableSize = 4096
	defaultFrameSize = 16384
	defaultWindow    = 65535
	maxWindow        = 1<<31 - 1
)

// Settings are what one end has declared.
type Settings struct {
	HeaderTableSize, MaxConcurrentStreams              uint32
	InitialWindowSize, MaxFrameSize, MaxHeaderListSize uint32
	EnablePush, EnableConnectProtocol                  bool
	// Custom has those that no RFC names.
	Custom map[uint16]uint32
}

func initialSettings() Settings {
	return Settings{
		HeaderTableSize: defaultTableSize, MaxConcurrentStreams: math.MaxUint32, InitialWindowSize: defaultWindow,
		MaxFrameSize: defaultFrameSize, MaxHeaderListSize: math.MaxUint32, EnablePush: true,
	}
}

func (s *Settings) apply(setting Setting, keepCustom bool) {
	switch setting.ID {
	case http2.SettingHeaderTableSize:
		s.HeaderTableSize = setting.Val
	case http2.SettingEnablePush:
		s.EnablePush = setting.Val == 1
	case http2.SettingMaxConcurrentStreams:
		s.MaxConcurrentStreams = setting.Val
	case http2.SettingInitialWindowSize:
		s.InitialWindowSize = setting.Val
	case http2.SettingMaxFrameSize:
		s.MaxFrameSize = setting.Val
	case http2.SettingMaxHeaderListSize:
		s.MaxHeaderListSize = setting.Val
	case http2.SettingEnableConnectProtocol:
		s.EnableConnectProtocol = setting.Val == 1
	default:
		if keepCustom {
			s.setCustom(uint16(setting.ID), setting.Val)
		}
	}
}

func (s *Settings) setCustom(id uint16, value uint32) {
	if s.Custom == nil {
		s.Custom = map[uint16]uint32{}
	}
	s.Custom[id] = value
}

// SendSettings declares settings, which hold once the peer has acknowledged them.
func (c *Conn) SendSettings(settings []Setting) {
	c.unacknowledged = append(c.unacknowledged, settings)
	c.sent(c.framer.WriteSettings(settings...))
	for _, setting := range settings {
		if setting.ID > http2.SettingEnableConnectProtocol {
			c.Local.setCustom(uint16(setting.ID), setting.Val)
		}
	}
}

// declared returns the value last sent for a setting. Some must hold against a peer
// that never acknowledges them.
func (c *Conn) declared(id SettingID, acknowledged uint32) uint32 {
	for _, settings := range c.unacknowledged {
		for _, setting := range settings {
			if setting.ID == id {
				acknowledged = setting.Val
			}
		}
	}
	return acknowledged
}

func (c *Conn) receiveSettingsAck() *Error {
	if len(c.unacknowledged) == 0 {
		return violation("unsolicited SETTINGS acknowledgement")
	}
	for _, setting := range c.unacknowledged[0] {
		c.Local.apply(setting, false)
	}
	c.unacknowledged = c.unacknowledged[1:]
	c.decoder.SetAllowedMaxDynamicTableSize(c.Local.HeaderTableSize)
	for _, s := range c.streams {
		s.receiveWindow.size = int(c.Local.InitialWindowSize)
		c.replenishStream(s)
	}
	c.handler.SettingsAcknowledged()
	return nil
}

func (c *Conn) receiveSettings(frame *http2.SettingsFrame) *Error {
	if frame.IsAck() {
		return c.receiveSettingsAck()
	}
	if frame.NumSettings() > c.config.MaxSettings || c.usage.settings.overflows(c.config.Now(), settingsBurst, settingsRate) {
		return flood("settings")
	}
	if !c.sawSettings {
		c.sawSettings, c.Remote.MaxConcurrentStreams = true, math.MaxUint32
	}
	before := c.Remote.InitialWindowSize
	for i := range frame.NumSettings() {
		setting := frame.Setting(i)
		if fault := c.checkSetting(setting); fault != nil {
			return fault
		}
		c.Remote.apply(setting, slices.Contains(c.config.CustomSettings, uint16(setting.ID)))
		if setting.ID == http2.SettingHeaderTableSize {
			c.encoder.SetMaxDynamicTableSize(setting.Val)
		}
	}
	c.replied(c.framer.WriteSettingsAck())
	if change := int(c.Remote.InitialWindowSize) - int(before); change != 0 {
		for _, s := range c.streams {
			if !c.widen(s, change) {
				return &Error{FlowControlError, "window too large"}
			}
		}
	}
	c.startWaiting()
	c.handler.RemoteSettings()
	return nil
}

func (c *Conn) checkSetting(setting Setting) *Error {
	if err := setting.Valid(); err != nil {
		return frameFault(err)
	}
	if setting.ID == http2.SettingEnableConnectProtocol && setting.Val == 0 && c.Remote.EnableConnectProtocol {
		return violation("extended CONNECT cannot be turned off")
	}
	return nil
}
