import { readFileSync } from "node:fs";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";

// Vite gathers the licenses of scripts, but not of fonts.
const fontLicenses: Plugin = {
  name: "font-licenses",
  generateBundle() {
    for (const font of ["inter", "source-serif-4"]) {
      const source = readFileSync(`node_modules/@fontsource-variable/${font}/LICENSE`);
      this.emitFile({ type: "asset", fileName: `LICENSE-${font}.txt`, source });
    }
  },
};

// The built files are committed, so their names hold no hash.
export default defineConfig({
  base: "/static/",
  plugins: [react(), fontLicenses],
  resolve: { preserveSymlinks: true },
  build: {
    outDir: "../project/tieout/studio/static",
    emptyOutDir: true,
    assetsInlineLimit: 0,
    cssTarget: ["chrome123", "firefox120", "safari17.5"], // for light-dark()
    license: { fileName: "LICENSES.md" },
    reportCompressedSize: false,
    rolldownOptions: {
      output: {
        entryFileNames: "studio.js",
        chunkFileNames: "[name].js",
        assetFileNames: "[name][extname]",
      },
    },
  },
});
