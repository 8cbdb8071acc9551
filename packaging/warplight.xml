<?xml version="1.0" encoding="UTF-8"?>
<!-- The types that Warplight opens and that desktops do not know already. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-warplight">
    <comment>Warplight session</comment>
    <sub-class-of type="application/json"/>
    <icon name="warplight"/>
    <glob pattern="*.warplight"/>
  </mime-type>
  <mime-type type="application/x-warplight-talk">
    <comment>Warplight talk</comment>
    <sub-class-of type="application/json"/>
    <icon name="warplight"/>
    <glob pattern="*.wltalk"/>
  </mime-type>
  <mime-type type="text/x-matrix-market">
    <comment>Matrix Market matrix</comment>
    <sub-class-of type="text/plain"/>
    <magic priority="60"><match type="string" offset="0" value="%%MatrixMarket"/></magic>
    <glob pattern="*.mtx"/>
  </mime-type>
  <mime-type type="application/x-numpy-data">
    <comment>NumPy array</comment>
    <magic><match type="string" offset="0" value="\x93NUMPY"/></magic>
    <glob pattern="*.npy"/>
  </mime-type>
  <mime-type type="application/x-numpy-archive">
    <comment>NumPy archive</comment>
    <sub-class-of type="application/zip"/>
    <glob pattern="*.npz"/>
  </mime-type>
  <mime-type type="application/x-matlab-data">
    <comment>MATLAB data</comment>
    <magic><match type="string" offset="0" value="MATLAB "/></magic>
    <glob pattern="*.mat"/>
  </mime-type>
  <mime-type type="image/vnd.radiance">
    <comment>Radiance HDR image</comment>
    <magic><match type="string" offset="0" value="#?RADIANCE"/></magic>
    <glob pattern="*.hdr"/>
  </mime-type>
</mime-info>
