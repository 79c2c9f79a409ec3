import { Moon, Sun, SunMoon } from "lucide-react";
import { useLayoutEffect, useState } from "react";
import { Button } from "../ui";

const ICONS = { system: SunMoon, light: Sun, dark: Moon };
const NEXT = { system: "dark", dark: "light", light: "system" } as const;

export function ThemeSwitch() {
  const [theme, setTheme] = useState(
    () => Object.values(NEXT).find((one) => one === localStorage.getItem("theme")) ?? "system",
  );
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
    localStorage.setItem("theme", theme);
  }, [theme]);
  return (
    <Button
      kind="ghost"
      icon={ICONS[theme]}
      label={`Theme: ${theme}. Switch to ${NEXT[theme]}`}
      onClick={() => setTheme(NEXT[theme])}
    />
  );
}
