function love.conf(settings)
  settings.window.width, settings.window.height = 640, 560
  settings.modules.audio, settings.modules.joystick = false, false
end
