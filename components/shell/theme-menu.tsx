"use client";

import { Contrast } from "lucide-react";
import type { ReactNode } from "react";
import { currentTheme, setTheme, THEMES } from "@/components/browser/theme";
import { IconButton } from "@/components/ui/button";
import { Menu, MenuItem } from "@/components/ui/menu";

function ThemeItems(): ReactNode {
  return THEMES.map(([theme, label]) => (
    <MenuItem key={theme} checked={theme === currentTheme()} onSelect={() => setTheme(theme)}>
      {label}
    </MenuItem>
  ));
}

export function ThemeMenu(): ReactNode {
  return (
    <Menu
      label="Theme"
      align="end"
      trigger={
        <IconButton label="Theme">
          <Contrast />
        </IconButton>
      }
    >
      <ThemeItems />
    </Menu>
  );
}
